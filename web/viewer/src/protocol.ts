// What the server and the page agree on. Addresses count from the page's.

/** It gives a `PackListing` for each base, lowest first, and then for the pack. On a static host it is empty. */
export const LISTING = 'packs.json';

/**
 * Post a list of paths to it, with a pack's position after it. The answer is a form with a field for each
 * position in that list, which holds the file, or else says why it cannot be read.
 */
export const FILES = 'files/';

/** A stream of server-sent events, with a message after each change on disk. */
export const CHANGES = 'changes';

export const MAX_PATHS_PER_REQUEST = 256;

/** A pack is copied into the WebAssembly module, whose whole memory is 4 GiB. */
export const MAX_PACK_BYTES = 2 ** 30;

export interface PackListing {
  /** The last part of its path. */
  name: string;
  /** Its path as it was given on the command line. */
  argument: string;
  kind: 'folder' | 'file';
  files: ListedFile[];
  /** Why some or all of it cannot be listed. */
  problems: string[];
}

export interface ListedFile {
  path: string;
  size: number;
  /** It changes when the file does. */
  version: string;
}
