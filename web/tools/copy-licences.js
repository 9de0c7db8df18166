// Copies the repository's licences into the package that is being built, with those of the crates in the
// WebAssembly modules.

import { copyFileSync } from 'node:fs';

for (const name of ['LICENSE-APACHE', 'LICENSE-MIT']) {
  copyFileSync(new URL(`../../${name}`, import.meta.url), name);
}
copyFileSync(new URL('../blockrig/rust/target/licences.txt', import.meta.url), 'LICENSE-THIRD-PARTY');
