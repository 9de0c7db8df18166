// Finds the tools that build the WebAssembly modules, and installs those that are missing under `target/`.

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const TARGET = 'wasm32-unknown-unknown';
export const CRATES = join(import.meta.dirname, '../rust');

const TOOLS = join(import.meta.dirname, '../../../target');
const CONDA_RUST = '1.96.0';

/**
 * Runs a program. Its output goes to standard error, so that a script can print a result.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(program, args, env = {}) {
  execFileSync(program, args, { cwd: CRATES, env: { ...process.env, ...env }, stdio: ['ignore', 2, 2] });
}

/** The usual compiler if it can get the target, or else conda-forge's. */
export function rustc() {
  const usual = process.env.RUSTC ?? 'rustc';
  const prefix = join(TOOLS, 'wasm-toolchain');
  const fromConda = join(prefix, 'bin/rustc');
  const library = execFileSync(usual, ['--print', 'target-libdir', '--target', TARGET], { encoding: 'utf8' });
  if (existsSync(library.trim())) return usual;
  if (existsSync(fromConda)) return fromConda;
  if (spawnSync('rustup', ['target', 'add', TARGET]).status === 0) return usual;
  if (spawnSync('micromamba', ['--version']).error) {
    throw new Error(
      `this needs \`rustup target add ${TARGET}\`, or RUSTC set to a compiler with that target`,
    );
  }
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
  run('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--channel',
    'conda-forge',
    ...packages,
  ]);
  return fromConda;
}

/** The wasm-bindgen tool of exactly the version that the crates use. */
export function wasmBindgen() {
  const lock = readFileSync(join(CRATES, 'Cargo.lock'), 'utf8');
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1];
  if (version === undefined) throw new Error('Cargo.lock has no wasm-bindgen');

  const root = join(TOOLS, 'wasm-bindgen');
  const own = join(root, 'bin/wasm-bindgen');
  for (const tool of ['wasm-bindgen', own]) {
    const { stdout, error } = spawnSync(tool, ['--version'], { encoding: 'utf8' });
    if (!error && stdout.trim() === `wasm-bindgen ${version}`) return tool;
  }
  // Optimising the tool would take minutes, and save seconds.
  const flags = ['--locked', '--debug', '--force', '--bin', 'wasm-bindgen', '--root', root];
  run('cargo', ['install', `wasm-bindgen-cli@${version}`, ...flags], { CARGO_PROFILE_DEV_DEBUG: 'false' });
  return own;
}
