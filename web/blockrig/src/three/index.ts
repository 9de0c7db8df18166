// `blockrig/three`: entities as three.js objects. It loads no WebAssembly of its own.

export { EntityObject } from './entity-object.js';
