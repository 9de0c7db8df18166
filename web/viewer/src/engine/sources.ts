// Gathers the files of packs: from the server, from what was dropped on the page, or from the demo.

import { type PackSource, demoFiles, isPackFile } from 'blockrig';

import { messageOf } from '../message.js';
import {
  FILES,
  type ListedFile,
  MAX_PACK_BYTES,
  MAX_PATHS_PER_REQUEST,
  type PackListing,
} from '../protocol.js';

export interface PackFiles {
  name: string;
  /** What the program would be given for it. The demo needs nothing. */
  argument: string | undefined;
  source: PackSource;
  /** Why some of its files cannot be read. */
  problems: string[];
}

export interface DroppedFile {
  /** With the name of any folder that was dropped. */
  path: string;
  file: Blob;
}

export type Progress = (label: string, fraction?: number) => void;

export function demoPack(): PackFiles {
  return { name: 'Demo', argument: undefined, source: demoFiles(), problems: [] };
}

export async function droppedPack(dropped: readonly DroppedFile[], progress: Progress): Promise<PackFiles> {
  const [first = '', ...others] = new Set(dropped.map(({ path }) => path.split('/')[0]));
  const name = others.length === 0 ? first : 'files';
  const isLone = dropped.length === 1 && dropped[0]?.path === name;
  const start = others.length === 0 && !isLone ? name.length + 1 : 0;
  const wanted = dropped.filter(({ path }) => isLone || (isPackFile(path) && !/(^|\/)\./.test(path)));
  checkSize(
    name,
    wanted.map(({ file }) => file),
  );

  const files = new Map<string, Uint8Array>();
  const problems: string[] = [];
  for (const [index, { path, file }] of wanted.entries()) {
    if (index % 64 === 0) progress(`Reading ${name}`, index / wanted.length);
    try {
      files.set(path.slice(start), new Uint8Array(await file.arrayBuffer()));
    } catch (error) {
      problems.push(`cannot read ${path}: ${messageOf(error)}`);
    }
  }
  return { name, argument: name, source: isLone ? loneFile(files) : files, problems };
}

/** A pack on the server. It keeps each file until that changes. */
export class ServedPack {
  readonly #address: URL;
  #contents = new Map<string, Uint8Array | string>();
  #versions = new Map<string, string>();
  #last: { listing: string; files: PackFiles } | undefined;

  constructor(page: string, position: number) {
    this.#address = new URL(`${FILES}${position}`, page);
  }

  /** It gives the same object as before if nothing has changed. */
  async read(listing: PackListing, progress: Progress): Promise<PackFiles> {
    const { name, argument, kind } = listing;
    const wanted = listing.files.filter(({ path }) => kind === 'file' || isPackFile(path));
    const summary = JSON.stringify([wanted, listing.problems]);
    if (this.#last?.listing === summary) return this.#last.files;
    checkSize(name, wanted);

    const stale = wanted.filter(({ path, version }) => this.#versions.get(path) !== version);
    for (let start = 0; start < stale.length; start += MAX_PATHS_PER_REQUEST) {
      progress(`Reading ${name}`, start / stale.length);
      await this.#download(stale.slice(start, start + MAX_PATHS_PER_REQUEST));
    }
    this.#versions = new Map(wanted.map(({ path, version }) => [path, version]));
    this.#contents = new Map([...this.#contents].filter(([path]) => this.#versions.has(path)));

    const contents = new Map<string, Uint8Array>();
    const problems = [...listing.problems];
    for (const [path, content] of this.#contents) {
      if (typeof content === 'string') problems.push(`cannot read ${path}: ${content}`);
      else contents.set(path, content);
    }
    const files = { name, argument, source: kind === 'file' ? loneFile(contents) : contents, problems };
    this.#last = { listing: summary, files };
    return files;
  }

  async #download(files: readonly ListedFile[]): Promise<void> {
    const body = JSON.stringify(files.map(({ path }) => path));
    const form = await (await fetch(this.#address, { method: 'POST', body })).formData();
    const contents = files.map(async ({ path }, position) => {
      const field = form.get(String(position)) ?? 'the server left it out';
      this.#contents.set(path, typeof field === 'string' ? field : new Uint8Array(await field.arrayBuffer()));
    });
    await Promise.all(contents);
  }
}

/** By itself, a file is an archive if it begins as one does, whatever its name. */
function loneFile(files: Map<string, Uint8Array>): PackSource {
  const [bytes] = files.values();
  return bytes && new TextDecoder().decode(bytes.subarray(0, 2)) === 'PK' ? bytes : files;
}

function checkSize(name: string, files: readonly { size: number }[]): void {
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_PACK_BYTES) {
    throw new Error(`${name} is larger than 1 GiB, which is more than the viewer can hold`);
  }
}
