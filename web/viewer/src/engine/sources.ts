// Gathers the files of packs: from the server, from what was dropped on the page, or from the demo.

import { type Diagnostic, type PackSource, demoFiles, isPackFile } from 'blockrig';

import { messageOf } from '../message.js';
import {
  FILES,
  type ListedFile,
  MAX_PACK_BYTES,
  MAX_PATHS_PER_REQUEST,
  type PackListing,
} from '../protocol.js';
import { unreadable } from './diagnostics.js';

export interface PackFiles {
  name: string;
  /** What the program would be given for it. The demo needs nothing. */
  argument: string | undefined;
  /** What a person must do to that argument, where the page cannot know the path. */
  argumentNote?: string;
  source: PackSource;
  /** Why some of its files are left out. */
  problems: Diagnostic[];
}

export interface DroppedFile {
  /** With the name of any folder that was dropped. */
  path: string;
  file: Blob;
}

/** What was dropped on the page, or chosen in a file dialog. */
export interface Drop {
  files: DroppedFile[];
  /** Why some of it cannot be listed. */
  problems: string[];
}

export type Progress = (label: string, fraction?: number) => void;

export function demoPack(): PackFiles {
  return { name: 'Demo', argument: undefined, source: demoFiles(), problems: [] };
}

export async function droppedPack(drop: Drop, progress: Progress): Promise<PackFiles> {
  const [first = '', ...others] = new Set(drop.files.map(({ path }) => path.split('/')[0]));
  const isOneItem = others.length === 0;
  const name = isOneItem ? first : `${others.length + 1} items`;
  const isLone = drop.files.length === 1 && drop.files[0]?.path === name;
  const start = isOneItem && !isLone ? name.length + 1 : 0;
  const useful = drop.files
    .map(({ path, file }) => ({ path: path.slice(start), file, size: file.size }))
    .filter(({ path }) => isLone || (isPackFile(path) && !/(^|\/)\./.test(path)));
  const [wanted, leftOut] = withinSizeLimit(useful);

  const files = new Map<string, Uint8Array>();
  const problems = [...drop.problems.map(unreadable), ...leftOut];
  for (const [index, { path, file }] of wanted.entries()) {
    if (index % 64 === 0) progress(`Reading ${name}`, index / wanted.length);
    try {
      files.set(path, new Uint8Array(await file.arrayBuffer()));
    } catch (error) {
      problems.push(unreadable(`cannot read ${path}: ${messageOf(error)}`));
    }
  }
  const [argument, argumentNote] = isOneItem
    ? [name, `A browser does not tell where \`${name}\` is, so put its path in place of that name.`]
    : ['FOLDER', 'In place of `FOLDER`, give a folder that holds just the items that you dropped.'];
  return { name, argument, argumentNote, source: isLone ? loneFile(files) : files, problems };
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
    const useful = listing.files.filter(({ path }) => kind === 'file' || isPackFile(path));
    const summary = JSON.stringify([useful, listing.problems]);
    if (this.#last?.listing === summary) return this.#last.files;
    const [wanted, leftOut] = withinSizeLimit(useful);

    const stale = wanted.filter(({ path, version }) => this.#versions.get(path) !== version);
    for (let start = 0; start < stale.length; start += MAX_PATHS_PER_REQUEST) {
      progress(`Reading ${name}`, start / stale.length);
      await this.#download(stale.slice(start, start + MAX_PATHS_PER_REQUEST));
    }
    this.#versions = new Map(wanted.map(({ path, version }) => [path, version]));
    this.#contents = new Map([...this.#contents].filter(([path]) => this.#versions.has(path)));

    const contents = new Map<string, Uint8Array>();
    const problems = [...listing.problems.map(unreadable), ...leftOut];
    for (const [path, content] of this.#contents) {
      if (typeof content === 'string') problems.push(unreadable(`cannot read ${path}: ${content}`));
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

/** Leaves out the largest files until the rest fit, with a warning for each. */
function withinSizeLimit<T extends { path: string; size: number }>(files: readonly T[]): [T[], Diagnostic[]] {
  let total = 0;
  const leftOut = new Set<T>();
  for (const file of files.toSorted((a, b) => a.size - b.size)) {
    total += file.size;
    if (total > MAX_PACK_BYTES) leftOut.add(file);
  }
  const warnings = [...leftOut].map(({ path }): Diagnostic => {
    const message = `\`${path}\` is left out, since the viewer holds at most 1 GiB of a pack`;
    return { ...unreadable(message), severity: 'warning' };
  });
  return [files.filter((file) => !leftOut.has(file)), warnings];
}
