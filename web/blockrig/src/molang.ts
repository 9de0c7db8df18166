// `blockrig/molang`: the expression language alone.

/// <reference lib="esnext.disposable" preserve="true" />

import initialise, * as wasm from '../wasm/molang.js';
import type { Dialect, Lint, Rules, Value, ValueInput } from '../wasm/molang.js';
import { guardDisposal } from './disposal.js';
import { loadModule } from './load-module.js';
import { MolangError, type MolangErrorKind } from './molang-error.js';

// The two calls that run for every expression skip the generated classes, which would double their cost.
const {
  state_evaluate: evaluateAt,
  state_writeNumber: writeNumberAt,
  memory,
} = await initialise({
  module_or_path: loadModule(new URL('../wasm/molang_bg.wasm', import.meta.url)),
});
guardDisposal([wasm.Batch, wasm.Compiler, wasm.Program, wasm.Slot, wasm.State]);

export { MolangError, type MolangErrorKind } from './molang-error.js';
export type { Dialect, Lint, Rules, Value, ValueInput } from '../wasm/molang.js';

/**
 * Answers a query. `entity` is the position in a batch of the one that asks, or else 0. With `undefined`
 * the query reads 0. It must not use the state or the batch that is asking.
 */
export type QueryFunction = (args: Value[], entity: number) => ValueInput | undefined;

export interface CompilerOptions {
  /** The game version to read texts as, such as `1.18.10`. The default is the newest. */
  engineVersion?: string | undefined;
  dialect?: Dialect | undefined;
  rules?: Rules | undefined;
  /** Foreign namespaces, such as `ysm`, whose names act as queries. */
  namespaces?: readonly string[] | undefined;
  /** Functions that answer queries, by names such as `health` or `ysm.mood`. A value that is set beats its function. */
  queries?: Readonly<Record<string, QueryFunction>> | undefined;
}

/** What the objects of one compiler share. */
interface Owner {
  readonly hasFunctions: boolean;
}

/** Something in the module's memory. It is freed when it is disposed of, or else when it is collected. */
class Handle<T extends { free(): void }> implements Disposable {
  /** @internal */
  readonly raw: T;
  /** @internal */
  readonly owner: Owner;
  /** @internal Where it lies in the module's memory, or 0 once it is freed. */
  address: number;

  /** @internal */
  constructor(raw: T, owner: Owner) {
    this.raw = raw;
    this.owner = owner;
    this.address = Number(Reflect.get(raw, '__wbg_ptr'));
  }

  [Symbol.dispose](): void {
    this.address = 0;
    this.raw.free();
  }
}

/** Compiles programs that share their variables. */
export class Compiler extends Handle<wasm.Compiler> {
  constructor(options: CompilerOptions = {}) {
    const { dialect = 'bedrock', rules, engineVersion, namespaces = [], queries = {}, ...others } = options;
    const [unknown] = Object.keys(others);
    if (unknown !== undefined) throw new TypeError(`a compiler has no option \`${unknown}\``);
    const names = Object.keys(queries).map((name) => (name.includes('.') ? name : `query.${name}`));
    const functions = Object.values(queries);
    if (functions.some((each) => typeof each !== 'function'))
      throw new TypeError('`queries` must hold functions');
    super(new wasm.Compiler(dialect, rules, engineVersion, strings(namespaces), names, functions), {
      hasFunctions: names.length > 0,
    });
  }

  /** Compiles a text, or throws a `MolangError` with the span of its first mistake. */
  compile(text: string): Program {
    return new Program(this.raw.compile(text), this.owner);
  }

  /** Compiles several texts into one program for `Batch.run`. They share their common work. */
  compileAll(texts: readonly string[]): BatchProgram {
    return new BatchProgram(this.raw.compileNumbers(strings(texts)), this.owner);
  }

  /** What is doubtful in a text that compiles. It throws as `compile` does. */
  lint(text: string): Lint[] {
    return this.raw.lint(text);
  }

  /** The handle of a name such as `q.health` or `v.size`, with which a write takes no search. */
  slot(name: string): Slot {
    return new Slot(this.raw.slot(name), this.owner);
  }

  /** Makes `array.<name>` hold these items, for the programs that are compiled from now on. */
  setArray(name: string, items: readonly (number | string)[]): void {
    this.raw.setArray(name, items);
  }

  /** The variables of one entity, with nothing set. Equal seeds give equal random numbers. */
  state(seed = 0): State {
    return new State(new wasm.State(this.raw, seed), this.owner);
  }

  /** The variables of many entities, which are run in SIMD lanes. Each has random numbers of its own. */
  batch(size: number, seed = 0): Batch {
    return new Batch(new wasm.Batch(this.raw, size, seed), this.owner);
  }
}

export class Slot extends Handle<wasm.Slot> {
  // Without a member of its own, any other handle would have its type.
  declare protected readonly isSlot: true;
}

export class Program extends Handle<wasm.Program> {
  /** Runs it for one entity of its compiler. It passes on what a query function throws. */
  evaluate(state: State): Value {
    const { owner, address } = this;
    let number;
    if (state instanceof State && state.owner === owner && !owner.hasFunctions && state.address && address) {
      number = evaluateAt(state.address, address);
    } else {
      checkHandle(state, State, owner);
      number = state.raw.evaluateWithHost(this.raw);
    }
    return Number.isNaN(number) ? state.raw.result() : number;
  }
}

export class BatchProgram extends Handle<wasm.Program> {
  /** How many texts it was compiled from. */
  readonly outputCount: number = this.raw.outputCount();
}

export class State extends Handle<wasm.State> {
  /** Stores a value in a slot, or under a name such as `q.is_baby`, `v.pos.x` or `q.position(1)`. */
  set(name: string | Slot, value: ValueInput): void {
    if (!(name instanceof Slot)) {
      this.raw.set(name, value);
      return;
    }
    const isQuick = typeof value === 'number' && this.address && name.address;
    if (!isQuick || !writeNumberAt(this.address, name.address, value)) this.raw.write(name.raw, value);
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
}

export class Batch extends Handle<wasm.Batch> {
  readonly size: number = this.raw.size();
  #column = new Float32Array();

  /** Stores one number for each entity. */
  setColumn(slot: Slot, numbers: Float32Array): void {
    checkHandle(slot, Slot, this.owner);
    if (floats(numbers).length !== this.size) {
      throw refusal('WrongLength', `the column has ${numbers.length} numbers, where ${this.size} are needed`);
    }
    // A view becomes empty when the module's memory grows, and must not outlive the batch.
    if (this.#column.length === 0 || !this.address) {
      const address = this.raw.columnAddress();
      this.#column = new Float32Array(memory.buffer, address, this.size);
    }
    this.#column.set(numbers);
    this.raw.storeColumn(slot.raw);
  }

  /** A copy of the number that each entity holds. */
  column(slot: Slot): Float32Array {
    checkHandle(slot, Slot, this.owner);
    return this.raw.column(slot.raw);
  }

  /** Stores any value for one entity. */
  set(entity: number, name: string, value: ValueInput): void {
    this.raw.set(entity, name, value);
  }

  /** Runs a program for every entity. The results are all those of its first text, then those of the next. */
  run(program: BatchProgram, results?: Float32Array): Float32Array {
    checkHandle(program, BatchProgram, this.owner);
    const target = results ?? new Float32Array(program.outputCount * this.size);
    this.raw.run(program.raw, floats(target));
    return target;
  }
}

function checkHandle(
  handle: unknown,
  kind: typeof State | typeof Slot | typeof BatchProgram,
  owner: Owner,
): void {
  if (!(handle instanceof kind)) throw new TypeError(`expected instance of ${kind.name}`);
  if (handle.owner !== owner) throw refusal('ForeignHandle', `this ${kind.name} belongs to another compiler`);
}

function refusal(kind: MolangErrorKind, message: string): MolangError {
  return new MolangError(message, kind, undefined, '', 0, 0);
}

function strings(all: readonly string[]): string[] {
  if (Array.isArray(all) && all.every((each) => typeof each === 'string')) return [...all];
  throw new TypeError('expected an array of strings');
}

function floats(numbers: Float32Array): Float32Array {
  if (numbers instanceof Float32Array) return numbers;
  throw new TypeError('expected a Float32Array');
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
