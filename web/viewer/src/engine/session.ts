import {
  type Diagnostic,
  type Instance,
  type Pack,
  type Rig,
  Run,
  type Scenario,
  type ScenarioInput,
} from 'blockrig';

import { FRAMES_PER_SECOND } from './frame-rate.js';
import { type LogEntry, entriesOf } from './log.js';
import {
  type StartingValues,
  startingValues,
  toScenarioInput,
  updateProperties,
  updateVariables,
} from './starting-values.js';
import { type SessionInput, type Supplied, withInput } from './supplied.js';

const DT = 1 / FRAMES_PER_SECOND;
const CHECKPOINT_FRAMES = 30;
const MAX_CHECKPOINTS = 128;
const MAX_LOG_ENTRIES = 500;

/** A run that is about to play a frame, and has not been given that frame's inputs. */
interface Checkpoint {
  frame: number;
  run: Run;
}

function newRun(pack: Pack, rig: Rig, firstPerson: boolean): Run {
  const run = new Run(rig, { dt: DT, frames: 2 ** 32 - 1 }, { firstPerson });
  run.setPreviewDefaults(pack);
  return run;
}

/**
 * One entity's play so far, as a scenario that grows. Play is deterministic, so any past frame is found
 * again from the checkpoint before it.
 */
export class Session implements Disposable {
  /** The frame that is shown, and the furthest that has been played. */
  frame = -1;
  lastFrame = 0;
  log: LogEntry[] = [];
  instance: Instance;

  #run: Run;
  #rig: Rig;
  readonly #firstPerson: boolean;
  /** A run on the present rig that has played nothing. */
  #unplayed: Run;
  /** The first is at frame 0, or else at the save from which the states were carried on. */
  #checkpoints: [Checkpoint, ...Checkpoint[]];
  /** What that save could not carry on. */
  #losses: Diagnostic[] = [];
  readonly #inputs = new Map<number, SessionInput>();
  /** The first frame that the log does not cover. */
  #unlogged = 0;

  constructor(pack: Pack, rig: Rig, firstPerson: boolean, supplied: Supplied) {
    this.#rig = rig;
    this.#firstPerson = firstPerson;
    this.#unplayed = newRun(pack, rig, firstPerson);
    this.#run = this.#unplayed.clone();
    this.instance = this.#run.instance();
    this.#checkpoints = [{ frame: 0, run: this.#run.clone() }];
    if (Object.keys(supplied).length > 0) this.#inputs.set(0, supplied);
    this.#playFrame();
  }

  /** Shows a frame. Those beyond the last are played for the first time. */
  seek(frame: number): void {
    const target = Math.max(0, frame);
    if (target < this.#checkpoints[0].frame) this.#startAfresh();
    const checkpoint = this.#checkpointFor(target);
    if (target < this.frame || checkpoint.frame > this.frame + 1) this.#resume(checkpoint);
    while (this.frame < target) this.#playFrame();
  }

  /** Adds an input to the frame that is shown, and plays that again. What had followed it is forgotten. */
  supply(input: SessionInput): void {
    const { frame } = this;
    const earlier = this.#inputs.get(frame) ?? {};
    for (const later of this.#inputs.keys()) if (later > frame) this.#inputs.delete(later);
    this.#inputs.set(frame, { ...earlier, ...input, ...withInput(earlier, input) });
    this.lastFrame = frame;
    this.#rewind();
    this.#playFrame();
  }

  /**
   * Goes on with a rig from a new load of the pack, with no replay, since a session may be hours long.
   * Later inputs stay, to be played on that rig.
   */
  moveToRig(pack: Pack, rig: Rig): void {
    const oldStart = this.#startingValues();
    const unplayed = newRun(pack, rig, this.#firstPerson);
    this.#rewind();
    this.#unplayed.free();
    this.#unplayed = unplayed;
    this.#rig = rig;
    if (this.frame < 0) this.#startAfresh();
    else this.#carryOn(oldStart);
    this.#playFrame();
  }

  /** What holds in the frame that is shown. */
  supplied(): Supplied {
    return this.#inputsUpTo(this.frame).reduce(withInput, {});
  }

  /** All that has been played, for `blockrig play` and `render` to repeat. */
  scenario(): Scenario {
    const inputs = this.#inputsUpTo(this.lastFrame).map((input) => this.#forScenario(input));
    return { entity: this.#rig.identifier, dt: DT, frames: this.lastFrame + 1, inputs };
  }

  /** The inputs that the entity has refused, and what the last save could not carry on. */
  diagnostics(): Diagnostic[] {
    return [...this.#run.diagnostics(), ...this.#losses];
  }

  [Symbol.dispose](): void {
    for (const owned of [
      this.instance,
      this.#run,
      this.#unplayed,
      ...this.#checkpoints.map(({ run }) => run),
    ])
      owned.free();
  }

  #startingValues(): StartingValues {
    return startingValues(this.#unplayed, this.#inputs.get(0));
  }

  #forScenario(input: SessionInput): ScenarioInput {
    return toScenarioInput(input, () => this.#startingValues());
  }

  /** Moves the run to the present rig. What went before cannot be played on that, so it has no checkpoints. */
  #carryOn(oldStart: StartingValues): void {
    const [start, supplied] = [this.#startingValues(), this.supplied()];
    this.#losses = this.#run.moveToRig(this.#rig);
    this.#losses.push(...updateProperties(this.instance, start, supplied));
    updateVariables(this.instance, this.#rig, [oldStart, start], supplied);
    this.#replaceCheckpoints({ frame: this.frame + 1, run: this.#run.clone() });
  }

  /** Forgets all but the inputs, so that there is one history: the one that `blockrig play` gives. */
  #startAfresh(): void {
    this.#replaceCheckpoints({ frame: 0, run: this.#unplayed.clone() });
    this.#losses = [];
    this.log = [];
    this.#unlogged = 0;
    this.#resume(this.#checkpoints[0]);
  }

  #replaceCheckpoints(first: Checkpoint): void {
    for (const { run } of this.#checkpoints) run.free();
    this.#checkpoints = [first];
  }

  #inputsUpTo(last: number): SessionInput[] {
    return [...this.#inputs]
      .filter(([frame]) => frame <= last)
      .map(([frame, input]) => ({ frame, ...input }));
  }

  #checkpointFor(frame: number): Checkpoint {
    return this.#checkpoints.findLast((checkpoint) => checkpoint.frame <= frame) ?? this.#checkpoints[0];
  }

  #resume({ frame, run }: Checkpoint): void {
    this.instance.free();
    this.#run.free();
    this.#run = run.clone();
    this.instance = this.#run.instance();
    this.frame = frame - 1;
  }

  /** Goes back to just before the frame that is shown, and forgets the results from there on. */
  #rewind(): void {
    const { frame } = this;
    this.#dropCheckpoints((checkpoint) => checkpoint.frame > frame);
    this.log = this.log.filter((entry) => entry.frame < frame);
    this.#unlogged = frame;
    this.#resume(this.#checkpointFor(frame));
    while (this.frame < frame - 1) this.#playFrame();
  }

  #playFrame(): void {
    const frame = this.frame + 1;
    if (frame >= this.#checkpointFor(Infinity).frame + CHECKPOINT_FRAMES) this.#addCheckpoint();
    const input = this.#inputs.get(frame);
    if (input) this.#run.addInputs({ inputs: [this.#forScenario(input)] });
    this.#run.advance();
    this.frame = frame;
    this.lastFrame = Math.max(this.lastFrame, frame);
    if (frame !== this.#unlogged) return;

    this.#unlogged++;
    const entries = entriesOf(this.instance, frame);
    if (entries.length > 0) this.log = [...this.log, ...entries].slice(-MAX_LOG_ENTRIES);
  }

  /** The older half is thinned when there are too many, so memory is bounded and recent frames stay quick to find. */
  #addCheckpoint(): void {
    this.#checkpoints.push({ frame: this.frame + 1, run: this.#run.clone() });
    if (this.#checkpoints.length > MAX_CHECKPOINTS) {
      this.#dropCheckpoints((_, index) => index < MAX_CHECKPOINTS / 2 && index % 2 === 0);
    }
  }

  /** The first always stays. */
  #dropCheckpoints(isDropped: (checkpoint: Checkpoint, index: number) => boolean): void {
    const [first, ...others] = this.#checkpoints;
    for (const { run } of others.filter(isDropped)) run.free();
    this.#checkpoints = [first, ...others.filter((checkpoint, index) => !isDropped(checkpoint, index))];
  }
}
