import { type Diagnostic, Pack, type PackOptions, type Rules, check } from 'blockrig';

import { unreadable } from './diagnostics.js';
import type { PackFiles } from './sources.js';

/** A pack with its bases, lowest first. */
export interface PackStack {
  bases: PackFiles[];
  top: PackFiles;
}

/** A stack of packs, loaded. */
export class LoadedPacks implements Disposable {
  readonly pack: Pack;
  /** What reading the stack found. */
  readonly diagnostics: Diagnostic[];
  readonly #bases = new Map<PackFiles, Pack>();
  readonly #options: PackOptions;
  #findings: Diagnostic[] | undefined;

  /** Bases whose files are the same as in `earlier` are not loaded again. */
  constructor(
    readonly stack: PackStack,
    rules: Rules | undefined,
    earlier?: LoadedPacks,
  ) {
    try {
      for (const base of stack.bases) {
        const known = earlier && earlier.#options.rules === rules ? earlier.#bases.get(base) : undefined;
        this.#bases.set(base, known?.clone() ?? Pack.load(base.source, { name: base.name, rules }));
      }
      // A folder's name would only lengthen every path in a message.
      const name = stack.top.source instanceof Map ? '' : stack.top.name;
      this.#options = { name, rules, bases: [...this.#bases.values()] };
      this.pack = Pack.load(stack.top.source, this.#options);
    } catch (error) {
      for (const base of this.#bases.values()) base.free();
      throw error;
    }
    const packs = [this.pack, ...this.#bases.values()];
    this.diagnostics = [...this.#unreadFiles(), ...packs.flatMap((pack) => pack.diagnostics())];
  }

  /** All that the checker finds in the top pack. */
  check(): Diagnostic[] {
    return (this.#findings ??= [...this.#unreadFiles(), ...check(this.stack.top.source, this.#options)]);
  }

  /** Whether it was loaded from these very files. */
  hasFiles({ top, bases }: PackStack): boolean {
    return top === this.stack.top && bases.every((base, index) => base === this.stack.bases[index]);
  }

  [Symbol.dispose](): void {
    for (const pack of [this.pack, ...this.#bases.values()]) pack.free();
  }

  #unreadFiles(): Diagnostic[] {
    return [this.stack.top, ...this.stack.bases].flatMap(({ problems }) => problems.map(unreadable));
  }
}
