// `blockrig/molang`: the expression language alone.

import initialise, * as wasm from '../wasm/molang.js';
import type { LanguageOptions, Lint, Value, ValueInput } from '../wasm/molang.js';
import { loadModule } from './load-module.js';

// The two calls that run for every expression skip the generated classes, which would double their cost.
const { state_evaluate: evaluateAt, state_writeNumber: writeNumberAt } = await initialise({
  module_or_path: loadModule(new URL('../wasm/molang_bg.wasm', import.meta.url)),
});

export { MolangError, type MolangErrorKind } from './molang-error.js';
export type { Dialect, LanguageOptions, Lint, Rules, Value, ValueInput } from '../wasm/molang.js';

/**
 * Answers a query. `entity` is the position in a batch of the one that asks, or else 0. With `undefined`
 * the query reads 0. It must not use the state or the batch that is asking.
 */
export type QueryFunction = (args: Value[], entity: number) => ValueInput | undefined;

export interface CompilerOptions extends LanguageOptions {
  /** Functions that answer queries, by names such as `health` or `ysm.mood`. A value that is set beats its function. */
  queries?: Readonly<Record<string, QueryFunction>>;
}

/** Something in the module's memory. It is freed when it is disposed of, or else when it is collected. */
class Handle<T extends { free(): void }> implements Disposable {
  /** @internal */
  readonly raw: T;

  /** @internal */
  constructor(raw: T) {
    this.raw = raw;
  }

  [Symbol.dispose](): void {
    this.raw.free();
  }
}

/** Where an object lies in the module's memory. The module refuses 0, which stands for one that is freed. */
function addressOf(raw: wasm.Program | wasm.Slot | wasm.State): number {
  return Number(Reflect.get(raw, '__wbg_ptr'));
}

/** Compiles programs that share their variables. */
export class Compiler extends Handle<wasm.Compiler> {
  readonly #hasFunctions: boolean;

  constructor({ queries = {}, ...language }: CompilerOptions = {}) {
    const names = Object.keys(queries).map((name) => (name.includes('.') ? name : `query.${name}`));
    super(new wasm.Compiler(language, names, Object.values(queries)));
    this.#hasFunctions = names.length > 0;
  }

  /** Compiles a text, or throws a `MolangError` with the span of its first mistake. */
  compile(text: string): Program {
    return new Program(this.raw.compile(text), this.#hasFunctions);
  }

  /** Compiles several texts into one program for `Batch.run`. They share their common work. */
  compileAll(texts: readonly string[]): BatchProgram {
    return new BatchProgram(this.raw.compileNumbers([...texts]));
  }

  /** What is doubtful in a text that compiles. It throws as `compile` does. */
  lint(text: string): Lint[] {
    return this.raw.lint(text);
  }

  /** The handle of a name such as `q.health` or `v.size`, with which a write takes no search. */
  slot(name: string): Slot {
    return new Slot(this.raw.slot(name));
  }

  /** Makes `array.<name>` hold these items, for the programs that are compiled from now on. */
  setArray(name: string, items: readonly (number | string)[]): void {
    this.raw.setArray(name, items);
  }

  /** The variables of one entity, with nothing set. Equal seeds give equal random numbers. */
  state(seed = 0): State {
    return new State(new wasm.State(this.raw, seed));
  }

  /** The variables of many entities, which are run in SIMD lanes. Each has random numbers of its own. */
  batch(size: number, seed = 0): Batch {
    return new Batch(new wasm.Batch(this.raw, size, seed), size);
  }
}

export class Slot extends Handle<wasm.Slot> {
  /** @internal */
  slotAddress = addressOf(this.raw);

  override [Symbol.dispose](): void {
    this.slotAddress = 0;
    super[Symbol.dispose]();
  }
}

export class Program extends Handle<wasm.Program> {
  #address = addressOf(this.raw);
  readonly #hasFunctions: boolean;

  /** @internal */
  constructor(raw: wasm.Program, hasFunctions: boolean) {
    super(raw);
    this.#hasFunctions = hasFunctions;
  }

  /** Runs it for one entity. It throws only what a query function has thrown. */
  evaluate(state: State): Value {
    const number = this.#hasFunctions
      ? state.raw.evaluateWithHost(this.raw)
      : evaluateAt(state.stateAddress, this.#address);
    return Number.isNaN(number) ? state.raw.result() : number;
  }

  override [Symbol.dispose](): void {
    this.#address = 0;
    super[Symbol.dispose]();
  }
}

export class BatchProgram extends Handle<wasm.Program> {
  /** How many texts it was compiled from. */
  readonly outputCount: number = this.raw.outputCount();
}

export class State extends Handle<wasm.State> {
  /** @internal */
  stateAddress = addressOf(this.raw);

  /** Stores a value in a slot, or under a name such as `q.is_baby`, `v.pos.x` or `q.position(1)`. */
  set(name: string | Slot, value: ValueInput): void {
    if (typeof name === 'string') this.raw.set(name, value);
    else if (typeof value !== 'number' || !writeNumberAt(this.stateAddress, name.slotAddress, value))
      this.raw.write(name.raw, value);
  }

  unset(name: string): void {
    this.raw.unset(name);
  }

  get(name: string): Value | undefined {
    return this.raw.get(name);
  }

  /** Every variable that is set, by its lower-case name without `variable.`. */
  variables(): Record<string, Value> {
    return this.raw.variables();
  }

  /** What the states of its compiler have met so far, such as a query that nothing supplies. */
  warnings(): string[] {
    return this.raw.warnings();
  }

  override [Symbol.dispose](): void {
    this.stateAddress = 0;
    super[Symbol.dispose]();
  }
}

export class Batch extends Handle<wasm.Batch> {
  readonly size: number;

  /** @internal */
  constructor(raw: wasm.Batch, size: number) {
    super(raw);
    this.size = size;
  }

  /** Stores one number for each entity. */
  setColumn(slot: Slot, numbers: Float32Array): void {
    this.raw.setColumn(slot.raw, numbers);
  }

  /** A copy of the number that each entity holds. */
  column(slot: Slot): Float32Array {
    return this.raw.column(slot.raw);
  }

  /** Stores any value for one entity. */
  set(entity: number, name: string, value: ValueInput): void {
    this.raw.set(entity, name, value);
  }

  /** Runs a program for every entity. The results are all those of its first text, then those of the next. */
  run(
    program: BatchProgram,
    results: Float32Array = new Float32Array(program.outputCount * this.size),
  ): Float32Array {
    this.raw.run(program.raw, results);
    return results;
  }
}

/** Evaluates a text once, with values under names such as `q.speed`. */
export function evaluate(text: string, values: Readonly<Record<string, ValueInput>> = {}): Value {
  // `using` would fail in browsers that lack `Symbol.dispose`.
  const compiler = new Compiler();
  const state = compiler.state();
  let program: Program | undefined;
  try {
    program = compiler.compile(text);
    for (const [name, value] of Object.entries(values)) state.set(name, value);
    return program.evaluate(state);
  } finally {
    for (const handle of [program, state, compiler]) handle?.raw.free();
  }
}
