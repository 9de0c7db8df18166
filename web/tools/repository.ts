// The files that tests read.

import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const REPOSITORY = join(import.meta.dirname, '../..');

/** The folder of real packs. The tests that need it are skipped without it. */
export const CORPUS = process.env.BLOCKRIG_CORPUS ?? '';

export function readText(...path: string[]): string {
  return readFileSync(join(REPOSITORY, ...path), 'utf8');
}

export function readLines<T>(...path: string[]): T[] {
  return readText(...path)
    .trim()
    .split('\n')
    .map((line): T => JSON.parse(line));
}

export function readFolder(folder: string): Map<string, Uint8Array> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return new Map(files.map((path) => [path.replaceAll('\\', '/'), readFileSync(join(folder, path))]));
}

/** A new folder that is removed afterwards, with a copy of the demo in `pack`. */
export function scratchFolder(): { root: string; pack: string } & Disposable {
  const root = mkdtempSync(join(tmpdir(), 'blockrig-'));
  const pack = join(root, 'pack');
  cpSync(join(REPOSITORY, 'demo'), pack, { recursive: true });
  return { root, pack, [Symbol.dispose]: () => rmSync(root, { recursive: true }) };
}
