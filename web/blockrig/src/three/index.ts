// `blockrig/three`: entities as three.js objects. It loads no WebAssembly of its own.

/// <reference lib="esnext.disposable" preserve="true" />

export { EntityObject } from './entity-object.js';
