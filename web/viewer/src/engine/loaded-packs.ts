import {
  BlockrigError,
  type Diagnostic,
  type EntityInfo,
  Pack,
  type PackOptions,
  type Rules,
  check,
} from 'blockrig';

import { diagnosticOf, plainError } from './diagnostics.js';
import type { PackFiles } from './sources.js';

/** A pack with its bases, lowest first. */
export interface PackStack {
  bases: PackFiles[];
  top: PackFiles;
}

function load({ name, source, problems }: PackFiles, options: PackOptions): Pack {
  try {
    return Pack.load(source, options);
  } catch (error) {
    if (diagnosticOf(error).code !== 'no-pack') throw error;
    // A file that could not be read is the likelier cause. The runtime is not always told the pack's name.
    const cause = problems[0] ?? plainError('no-pack', `\`${name}\` holds no pack, project or definition`);
    throw new BlockrigError(cause.message, { ...cause, severity: 'error' });
  }
}

/** A stack of packs, loaded. */
export class LoadedPacks implements Disposable {
  readonly pack: Pack;
  readonly entities: EntityInfo[];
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
        this.#bases.set(base, known?.clone() ?? load(base, { name: base.name, rules }));
      }
      // A folder's name would only lengthen every path in a message.
      const name = stack.top.source instanceof Map ? '' : stack.top.name;
      this.#options = { name, rules, bases: [...this.#bases.values()] };
      this.pack = load(stack.top, this.#options);
    } catch (error) {
      for (const base of this.#bases.values()) base.free();
      throw error;
    }
    this.entities = this.pack.entities();
    const packs = [this.pack, ...this.#bases.values()];
    this.diagnostics = [...this.#unreadFiles(), ...packs.flatMap((pack) => pack.diagnostics())];
  }

  /** All that the checker finds in the top pack. */
  check(): Diagnostic[] {
    return (this.#findings ??= [...this.#unreadFiles(), ...check(this.stack.top.source, this.#options)]);
  }

  /** Why the top pack is of no use, if an error has dropped each of its files. */
  reasonForEmptiness(): Diagnostic | undefined {
    const { source } = this.stack.top;
    if (!(source instanceof Map) || this.entities.some(({ isOwn }) => isOwn)) return undefined;
    const errors = this.pack.diagnostics().filter((each) => each.severity === 'error' && !each.definition);
    return errors.length >= source.size ? errors[0] : undefined;
  }

  /** Whether the top pack itself defines an entity, and not only a base. */
  defines(entity: string): boolean {
    return this.entities.some(({ identifier, isOwn }) => isOwn && identifier === entity);
  }

  /** Whether it was loaded from these very files. */
  hasFiles({ top, bases }: PackStack): boolean {
    return top === this.stack.top && bases.every((base, index) => base === this.stack.bases[index]);
  }

  [Symbol.dispose](): void {
    for (const pack of [this.pack, ...this.#bases.values()]) pack.free();
  }

  #unreadFiles(): Diagnostic[] {
    return [this.stack.top, ...this.stack.bases].flatMap(({ problems }) => problems);
  }
}
