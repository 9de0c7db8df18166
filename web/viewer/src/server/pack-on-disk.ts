import { readFile, readdir, realpath, stat } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';

import { messageOf } from '../message.js';
import type { PackListing } from '../protocol.js';

/** Links that lead to one another make very many paths, so the listing stops here. */
const MAX_ENTRIES = 200_000;

/** Such files and folders are no part of a pack, and may hold secrets. */
export function isSkipped(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

/** A folder or a single file that may be served. Nothing outside it can be listed or read, even by a link. */
export class PackOnDisk {
  private constructor(
    readonly argument: string,
    /** Its path with no links. */
    readonly root: string,
    readonly kind: PackListing['kind'],
  ) {}

  static async open(argument: string): Promise<PackOnDisk> {
    try {
      const root = await realpath(argument);
      return new PackOnDisk(argument, root, (await stat(root)).isDirectory() ? 'folder' : 'file');
    } catch (error) {
      throw new Error(`cannot read ${argument}: ${causeOf(error)}`, { cause: error });
    }
  }

  get name(): string {
    return basename(resolve(this.argument));
  }

  async list(): Promise<PackListing> {
    const { name, argument, kind } = this;
    const listing: PackListing = { name, argument, kind, files: [], problems: [] };
    // Each path comes with the real folders above it, by which a circle of links is known.
    const queue: [string, string[]][] = [[kind === 'file' ? name : '', []]];
    for (const [path, above] of queue) {
      try {
        const real = await this.#locate(path);
        const found = await stat(real);
        if (found.isFile()) {
          listing.files.push({ path, size: found.size, version: `${found.ctimeMs} ${found.size}` });
        } else if (found.isDirectory() && !above.includes(real)) {
          const [children, chain] = [await readdir(real), [...above, real]];
          if (queue.length + children.length > MAX_ENTRIES) throw new Error('the pack has too many files');
          for (const child of children)
            if (!isSkipped(child)) queue.push([path ? `${path}/${child}` : child, chain]);
        }
      } catch (error) {
        listing.problems.push(`cannot read ${path || name}: ${causeOf(error)}`);
      }
    }
    return listing;
  }

  /** The file at a path of the listing, or else why it cannot be read. */
  async read(path: string, maxBytes: number): Promise<Blob | string> {
    try {
      const real = await this.#locate(path);
      const found = await stat(real);
      // Reading a pipe or a device might never end.
      if (!found.isFile()) return 'it is not a file';
      if (found.size > maxBytes) return 'it is too large';
      return new Blob([await readFile(real)]);
    } catch (error) {
      return causeOf(error);
    }
  }

  async #locate(path: string): Promise<string> {
    const isListed = this.kind === 'file' ? path === this.name : !path.split(/[/\\]/).some(isSkipped);
    if (!isListed) throw new Error('it is not in the pack');
    const real = await realpath(this.kind === 'file' ? this.root : join(this.root, path));
    const within = relative(this.root, real);
    if (isAbsolute(within) || within.split(sep).some(isSkipped))
      throw new Error('it is a link out of the pack');
    return real;
  }
}

/** The system's own words for an error, without the full path that Node adds. */
function causeOf(error: unknown): string {
  const errno = error instanceof Error && 'errno' in error ? Number(error.errno) : 0;
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}
