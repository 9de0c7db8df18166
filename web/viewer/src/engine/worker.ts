// Packs are loaded and played here, so that nothing can freeze the page.

import { expose, proxy } from 'comlink';

// Safari lacks this symbol. The compiled `using` looks for it under this key.
Reflect.set(Symbol, 'dispose', Symbol.dispose ?? Symbol.for('Symbol.dispose'));

// The import waits for the WebAssembly module, and messages that came meanwhile would be lost.
const entry = { start: async () => proxy(new (await import('./engine.js')).Engine()) };

export type Entry = typeof entry;

expose(entry);
