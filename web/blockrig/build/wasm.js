// Builds the two WebAssembly modules, with their bindings, into `wasm/`.

import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

import { thirdPartyLicences } from './licences.js';
import { CRATES, TARGET, run, rustc, wasmBindgen } from './toolchain.js';
import { addTypeChecks } from './type-checks.js';

const target = join(CRATES, 'target');
const flags = [
  // Relaxed SIMD is left off, since its results differ between processors.
  '-Ctarget-feature=+simd128',
  // Code that is compiled for size still inlines what is marked so. Less of that saves 7 KB gzipped.
  '-Cllvm-args=-inlinehint-threshold=150',
  '-Clink-arg=-zstack-size=4194304',
  // The messages of panics would otherwise hold paths of the machine that built them.
  `--remap-path-prefix=${homedir()}=~`,
  `--remap-path-prefix=${resolve(CRATES, '../../..')}=blockrig`,
];
const env = { RUSTC: rustc(), CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') };
const bindgen = wasmBindgen();

run('cargo', ['build', '--locked', '--release', '--target', TARGET, '--target-dir', target], env);
for (const name of ['molang', 'runtime']) {
  const module = join(target, TARGET, 'release', `blockrig_js_${name}.wasm`);
  const output = ['--out-dir', '../wasm', '--out-name', name, '--target', 'web'];
  const omitted = ['--remove-name-section', '--remove-producers-section', '--omit-default-module-path'];
  run(bindgen, [module, ...output, ...omitted]);
  addTypeChecks(join(CRATES, '../wasm', `${name}.js`));
}
writeFileSync(join(target, 'licences.txt'), thirdPartyLicences());
