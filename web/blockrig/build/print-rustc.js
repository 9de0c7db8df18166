// Prints a compiler that has the WebAssembly target, for `cargo xtask wasm --rustc`.

import { rustc } from './toolchain.js';

console.log(rustc());
