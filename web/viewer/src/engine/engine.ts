import { BlockrigError, type Diagnostic, type EntityInfo, type Rules, type Scenario } from 'blockrig';

import type { PackListing } from '../protocol.js';
import { diagnosticOf, newErrors, plainError } from './diagnostics.js';
import { LoadedPacks, type PackStack } from './loaded-packs.js';
import { type Drop, type PackFiles, type Progress, ServedPack, demoPack, droppedPack } from './sources.js';
import { type Choice, type Details, type Picture, Subject, type SubjectInfo } from './subject.js';
import type { SessionInput, Supplied } from './supplied.js';

/** A server with no packs stands for the demo. */
export type Origin =
  { kind: 'dropped'; drop: Drop } | { kind: 'served'; page: string; listings: PackListing[] };

export interface PackInfo {
  name: string;
  /** What `blockrig play` is given to load it as the viewer has. */
  arguments: string[];
  argumentNote: string | undefined;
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

/** A path that begins with a dash would be taken for an option. */
function pathOf({ argument }: PackFiles): string | undefined {
  return argument?.replace(/^-/, './-');
}

/** Holds the packs and plays one entity, for the page. */
export class Engine {
  readonly #served: ServedPack[] = [];
  /** The server's bases, which also lie beneath what is dropped. */
  #bases: PackFiles[] = [];
  #rules: Rules | undefined;
  #packs: LoadedPacks | undefined;
  /** The latest save, while it is broken and the one before it is shown. */
  #brokenSave: { packs: LoadedPacks; errors: Diagnostic[] } | undefined;
  #subject: Subject | undefined;

  /** Opens other packs. No entity is chosen yet. */
  async open(origin: Origin, progress: Progress): Promise<Overview> {
    return this.#attempt(async () => {
      const packs = this.#load(await this.#gather(origin, progress), progress);
      const reason = packs.reasonForEmptiness();
      if (reason) {
        packs[Symbol.dispose]();
        throw new BlockrigError(reason.message, reason);
      }
      this.#setSubject(undefined);
      this.#setPacks(packs);
    });
  }

  /** Loads the packs again after a save. If that is broken, the last good version stays. */
  async reload(origin: Origin, progress: Progress): Promise<Overview> {
    if (!this.#packs) return this.open(origin, progress);
    return this.#attempt(async () => {
      const stack = await this.#gather(origin, progress);
      if (!this.#latest?.hasFiles(stack)) this.#trySave(this.#load(stack, progress));
    });
  }

  async showBrokenSave(): Promise<Overview> {
    return this.#attempt(() => {
      const packs = this.#takeBrokenSave();
      if (!packs) return;
      if (this.#moveSubject(packs).length > 0) this.#setSubject(undefined);
      this.#setPacks(packs);
    });
  }

  /** Starts a new session, in which some inputs hold from the start. */
  async choose(choice: Choice, supplied: Supplied): Promise<Overview> {
    return this.#attempt(() => {
      this.#setSubject(this.#packs && new Subject(this.#packs.pack, choice, supplied));
      // The save may have been broken only for the earlier choice.
      const save = this.#takeBrokenSave();
      if (save) this.#trySave(save);
    });
  }

  /** Loads the packs under other rules, and starts the session again. */
  async setGameRules(isGameRules: boolean): Promise<Overview> {
    return this.#attempt(() => {
      this.#rules = isGameRules ? 'game' : undefined;
      if (!this.#packs) return;
      const [packs, old] = [new LoadedPacks(this.#packs.stack, this.#rules), this.#subject];
      const save = this.#brokenSave && new LoadedPacks(this.#brokenSave.packs.stack, this.#rules, packs);
      this.#setSubject(old && new Subject(packs.pack, old.info, old.session.supplied()));
      this.#setPacks(packs);
      if (save) this.#trySave(save);
    });
  }

  /** What the checker finds in the latest save. */
  check(): Diagnostic[] {
    return this.#latest?.check() ?? [];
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

  get #latest(): LoadedPacks | undefined {
    return this.#brokenSave?.packs ?? this.#packs;
  }

  #load(stack: PackStack, progress: Progress): LoadedPacks {
    progress(`Loading ${stack.top.name}`);
    return new LoadedPacks(stack, this.#rules, this.#packs);
  }

  async #gather(origin: Origin, progress: Progress): Promise<PackStack> {
    if (origin.kind === 'dropped')
      return { bases: this.#bases, top: await droppedPack(origin.drop, progress) };
    const all = [];
    for (const [position, listing] of origin.listings.entries()) {
      all.push(
        await (this.#served[position] ??= new ServedPack(origin.page, position)).read(listing, progress),
      );
    }
    this.#bases = all.slice(0, -1);
    return { bases: this.#bases, top: all.at(-1) ?? demoPack() };
  }

  /** Goes on with a save, unless it brings new errors or lacks what is playing. */
  #trySave(packs: LoadedPacks): void {
    let errors = newErrors(packs.diagnostics, this.#packs?.diagnostics ?? []);
    if (errors.length === 0) errors = this.#missingEntity(packs);
    if (errors.length === 0) errors = this.#moveSubject(packs);
    if (errors.length === 0) {
      this.#setPacks(packs);
    } else {
      this.#takeBrokenSave()?.[Symbol.dispose]();
      this.#brokenSave = { packs, errors };
    }
  }

  /** Linking alone would not tell that the entity is gone, since a base may have another of that name. */
  #missingEntity(packs: LoadedPacks): Diagnostic[] {
    const entity = this.#subject?.info.entity;
    if (entity === undefined || !this.#packs?.defines(entity) || packs.defines(entity)) return [];
    return [plainError('unknown-name', `\`${packs.stack.top.name}\` no longer defines \`${entity}\``)];
  }

  /** It gives the reason, and changes nothing, if the entity or its clip does not link in those packs. */
  #moveSubject(packs: LoadedPacks): Diagnostic[] {
    try {
      this.#subject?.moveTo(packs.pack);
      return [];
    } catch (error) {
      return [diagnosticOf(error)];
    }
  }

  #setPacks(packs: LoadedPacks): void {
    this.#takeBrokenSave()?.[Symbol.dispose]();
    this.#packs?.[Symbol.dispose]();
    this.#packs = packs;
  }

  #takeBrokenSave(): LoadedPacks | undefined {
    const packs = this.#brokenSave?.packs;
    this.#brokenSave = undefined;
    return packs;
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
    const ofSave = this.#brokenSave?.errors ?? [];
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
      pathOf(top),
      ...bases.flatMap((base) => ['--base', pathOf(base)]),
      isGameRules ? '--as-game' : undefined,
    ];
    return {
      name: top.name,
      arguments: words.filter((word) => word !== undefined),
      argumentNote: top.argumentNote,
      entities: this.#packs.entities,
      isGameRules,
    };
  }
}
