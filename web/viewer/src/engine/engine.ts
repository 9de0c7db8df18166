import type { Diagnostic, EntityInfo, Rules, Scenario } from 'blockrig';

import type { PackListing } from '../protocol.js';
import { diagnosticOf, newErrors } from './diagnostics.js';
import { LoadedPacks, type PackStack } from './loaded-packs.js';
import { type DroppedFile, type Progress, ServedPack, demoPack, droppedPack } from './sources.js';
import { type Choice, type Details, type Picture, Subject, type SubjectInfo } from './subject.js';
import type { SessionInput, Supplied } from './supplied.js';

/** A server with no packs stands for the demo. */
export type Origin =
  { kind: 'dropped'; files: DroppedFile[] } | { kind: 'served'; page: string; listings: PackListing[] };

export interface PackInfo {
  name: string;
  /** What `blockrig play` is given to load it as the viewer has. */
  arguments: string[];
  entities: EntityInfo[];
  isGameRules: boolean;
}

/** All that a command may have changed. */
export interface Overview {
  pack: PackInfo | undefined;
  subject: SubjectInfo | undefined;
  /** Why the command failed. All that was shown before it still is. */
  errors: Diagnostic[];
  /** Whether those errors are of a save that loads in part, and can be shown all the same. */
  canShowSave: boolean;
}

/** Holds the packs and plays one entity, for the page. */
export class Engine {
  readonly #served: ServedPack[] = [];
  #rules: Rules | undefined;
  #packs: LoadedPacks | undefined;
  /** The latest save, while it is broken and the one before it is shown. */
  #brokenSave: LoadedPacks | undefined;
  #subject: Subject | undefined;

  /** Opens other packs. No entity is chosen yet. */
  async open(origin: Origin, progress: Progress): Promise<Overview> {
    return this.#attempt(async () => {
      const packs = this.#load(await this.#gather(origin, progress), progress);
      this.#setSubject(undefined);
      this.#setPacks(packs);
    });
  }

  /** Loads the packs again after a save. If that has brought new errors, the last good version stays. */
  async reload(origin: Origin, progress: Progress): Promise<Overview> {
    return this.#attempt(async () => {
      const stack = await this.#gather(origin, progress);
      if ((this.#brokenSave ?? this.#packs)?.hasFiles(stack)) return;
      const packs = this.#load(stack, progress);
      const isBroken = this.#packs && newErrors(packs.diagnostics, this.#packs.diagnostics).length > 0;
      if (isBroken) this.#setBrokenSave(packs);
      else this.#moveTo(packs);
    });
  }

  async showBrokenSave(): Promise<Overview> {
    return this.#attempt(() => {
      const packs = this.#brokenSave;
      this.#brokenSave = undefined;
      if (packs) this.#moveTo(packs);
    });
  }

  /** Starts a new session, in which some inputs hold from the start. */
  async choose(choice: Choice, supplied: Supplied): Promise<Overview> {
    return this.#attempt(() =>
      this.#setSubject(this.#packs && new Subject(this.#packs.pack, choice, supplied)),
    );
  }

  /** Loads the packs under other rules, and starts the session again. */
  async setGameRules(isGameRules: boolean): Promise<Overview> {
    return this.#attempt(() => {
      this.#rules = isGameRules ? 'game' : undefined;
      if (!this.#packs) return;
      const [packs, old] = [new LoadedPacks(this.#packs.stack, this.#rules), this.#subject];
      const brokenSave = this.#brokenSave && new LoadedPacks(this.#brokenSave.stack, this.#rules, packs);
      this.#setSubject(old && new Subject(packs.pack, old.info, old.session.supplied()));
      this.#setPacks(packs);
      this.#setBrokenSave(brokenSave);
    });
  }

  /** What the checker finds in the latest save. */
  check(): Diagnostic[] {
    return (this.#brokenSave ?? this.#packs)?.check() ?? [];
  }

  subjectDiagnostics(): Diagnostic[] {
    return this.#subject?.diagnostics() ?? [];
  }

  supply(input: SessionInput): void {
    this.#subject?.session.supply(input);
  }

  /** Moves on by some frames, from the one that is shown or else from `start`, and gives what is seen there. */
  view(request: { start?: number; steps: number; withMarkers: boolean }): Picture | undefined {
    const session = this.#subject?.session;
    session?.seek((request.start ?? session.frame) + request.steps);
    return this.#subject?.picture(request.withMarkers);
  }

  details(watch: string): Details | undefined {
    return this.#subject?.details(watch);
  }

  scenario(): Scenario | undefined {
    return this.#subject?.session.scenario();
  }

  #load(stack: PackStack, progress: Progress): LoadedPacks {
    progress(`Loading ${stack.top.name}`);
    return new LoadedPacks(stack, this.#rules, this.#packs);
  }

  async #gather(origin: Origin, progress: Progress): Promise<PackStack> {
    if (origin.kind === 'dropped') return { bases: [], top: await droppedPack(origin.files, progress) };
    const all = [];
    for (const [position, listing] of origin.listings.entries()) {
      all.push(
        await (this.#served[position] ??= new ServedPack(origin.page, position)).read(listing, progress),
      );
    }
    return { bases: all.slice(0, -1), top: all.at(-1) ?? demoPack() };
  }

  #moveTo(packs: LoadedPacks): void {
    this.#setPacks(packs);
    try {
      this.#subject?.moveTo(packs.pack);
    } catch {
      // The entity is gone or does not link. Choosing it again says which.
      this.#setSubject(undefined);
    }
  }

  #setPacks(packs: LoadedPacks): void {
    this.#setBrokenSave(undefined);
    this.#packs?.[Symbol.dispose]();
    this.#packs = packs;
  }

  #setBrokenSave(packs: LoadedPacks | undefined): void {
    this.#brokenSave?.[Symbol.dispose]();
    this.#brokenSave = packs;
  }

  #setSubject(subject: Subject | undefined): void {
    this.#subject?.[Symbol.dispose]();
    this.#subject = subject;
  }

  async #attempt(command: () => Promise<void> | void): Promise<Overview> {
    let errors: Diagnostic[] = [];
    try {
      await command();
    } catch (error) {
      errors = [diagnosticOf(error)];
    }
    const ofSave = newErrors(this.#brokenSave?.diagnostics ?? [], this.#packs?.diagnostics ?? []);
    const canShowSave = errors.length === 0 && ofSave.length > 0;
    return {
      pack: this.#packInfo(),
      subject: this.#subject?.info,
      errors: canShowSave ? ofSave : errors,
      canShowSave,
    };
  }

  #packInfo(): PackInfo | undefined {
    if (!this.#packs) return undefined;
    const { top, bases } = this.#packs.stack;
    const isGameRules = this.#rules === 'game';
    const words = [
      top.argument,
      ...bases.flatMap((base) => ['--base', base.argument]),
      isGameRules ? '--as-game' : undefined,
    ];
    return {
      name: top.name,
      arguments: words.filter((word) => word !== undefined),
      entities: this.#packs.pack.entities(),
      isGameRules,
    };
  }
}
