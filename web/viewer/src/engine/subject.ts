import {
  type ClipInfo,
  type ControllerInfo,
  type ControllerStatus,
  type Diagnostic,
  type DrawList,
  DrawListBuilder,
  type GeometryInfo,
  type HitBox,
  type InputInfo,
  type Pack,
  type Rig,
  type Value,
} from 'blockrig';

import { diagnosticOf } from './diagnostics.js';
import type { LogEntry } from './log.js';
import { Session } from './session.js';
import type { Supplied } from './supplied.js';

/** What is played. A scenario cannot change these, so a change starts a new session. */
export interface Choice {
  entity: string;
  /** A clip that plays by itself. */
  clip: string | undefined;
  firstPerson: boolean;
}

export interface SubjectInfo extends Choice {
  clips: ClipInfo[];
  controllers: ControllerInfo[];
  inputs: InputInfo[];
}

/** What the 3D view shows. */
export interface Picture {
  frame: number;
  lastFrame: number;
  drawList: DrawList;
  markers: Markers | undefined;
}

export interface Markers {
  /** Those of the first draw, with a matrix for each. */
  bones: GeometryInfo['bones'];
  matrices: Float32Array;
  locators: Record<string, [number, number, number]>;
  hitBoxes: HitBox[];
}

export type Evaluation = { value: Value } | { error: Diagnostic };

/** What the panels show. */
export interface Details {
  statuses: ControllerStatus[];
  variables: Record<string, Value>;
  /** The present value of each input, by its name. */
  inputs: Map<string, Evaluation>;
  watch: Evaluation | undefined;
  supplied: Supplied;
  log: LogEntry[];
}

/** The entity that is being looked at. */
export class Subject implements Disposable {
  readonly session: Session;
  #linked: Linked;

  constructor(pack: Pack, choice: Choice, supplied: Supplied) {
    this.#linked = new Linked(pack, choice);
    this.session = new Session(pack, this.#linked.rig, choice.firstPerson, supplied);
  }

  get info(): SubjectInfo {
    return this.#linked.info;
  }

  /** Goes on in a new load of its pack. It throws, and changes nothing, if that lacks it. */
  moveTo(pack: Pack): void {
    const linked = new Linked(pack, this.info);
    this.session.moveToRig(pack, linked.rig);
    this.#linked[Symbol.dispose]();
    this.#linked = linked;
  }

  picture(withMarkers: boolean): Picture {
    const { frame, lastFrame, instance } = this.session;
    const drawList = this.#linked.builder.build(instance);
    return { frame, lastFrame, drawList, markers: withMarkers ? this.#markers() : undefined };
  }

  details(watch: string): Details {
    const { instance, log } = this.session;
    return {
      statuses: instance.controllers(),
      variables: instance.frame().variables,
      inputs: new Map(this.info.inputs.map(({ name }) => [name, this.#evaluate(name)])),
      watch: watch.trim() === '' ? undefined : this.#evaluate(watch),
      supplied: this.session.supplied(),
      log,
    };
  }

  /** What is wrong in its definitions, and what it has met while playing. */
  diagnostics(): Diagnostic[] {
    const { rig, builder } = this.#linked;
    return [...rig.diagnostics(), ...rig.warnings(), ...builder.warnings(), ...this.session.diagnostics()];
  }

  [Symbol.dispose](): void {
    this.session[Symbol.dispose]();
    this.#linked[Symbol.dispose]();
  }

  #markers(): Markers {
    const { draws, matrices, locators } = this.session.instance.frame();
    const geometry = this.#linked.geometries.find(({ identifier }) => identifier === draws[0]?.geometry);
    return { bones: geometry?.bones ?? [], matrices, locators, hitBoxes: this.session.instance.hitBoxes() };
  }

  #evaluate(text: string): Evaluation {
    try {
      return { value: this.session.instance.evaluate(text) };
    } catch (error) {
      return { error: diagnosticOf(error) };
    }
  }
}

/** All of a subject that comes from one load of its pack. */
class Linked implements Disposable {
  readonly rig: Rig;
  readonly builder: DrawListBuilder;
  readonly geometries: GeometryInfo[];
  readonly info: SubjectInfo;

  constructor(pack: Pack, { entity, clip, firstPerson }: Choice) {
    const rig = pack.rig(entity, { animate: clip === undefined ? [] : [clip] });
    this.rig = rig;
    this.builder = new DrawListBuilder(pack);
    this.geometries = rig.geometries();
    this.info = {
      entity,
      clip,
      firstPerson,
      clips: rig.clips(),
      controllers: rig.controllers(),
      inputs: rig.inputs(),
    };
  }

  [Symbol.dispose](): void {
    this.rig.free();
    this.builder.free();
  }
}
