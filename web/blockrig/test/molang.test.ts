import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

import { Compiler, MolangError, evaluate } from 'blockrig/molang';
import { expect, test } from 'vitest';

function errorOf(call: () => unknown): MolangError {
  try {
    call();
  } catch (error) {
    if (error instanceof MolangError) return error;
  }
  throw new Error('no MolangError was thrown');
}

test('programs share a state’s variables, of any type', () => {
  using compiler = new Compiler();
  using state = compiler.state();
  state.set(compiler.slot('q.speed'), 2);
  state.set(compiler.slot('v.aim'), { x: 1, mood: 'calm' });
  compiler.compile('v.aim.x = v.aim.x + q.speed; v.gone = 1;').evaluate(state);
  state.unset('v.gone');
  expect(compiler.compile('v.aim.mood').evaluate(state)).toBe('calm');
  expect(state.variables()).toEqual({ aim: { x: 3, mood: 'calm' } });
  expect([state.get('q.speed'), state.get('v.gone')]).toEqual([2, undefined]);
  compiler.compile('q.wing_beat').evaluate(state);
  expect(state.warnings()).toEqual(['`query.wing_beat` is unknown, and reads 0']);
});

test('spans count UTF-16 units', () => {
  const text = "v.face = '🦖é'; return math.sinn(30);";
  const { start, end, hint, kind } = errorOf(() => evaluate(text));
  expect([text.slice(start, end), hint, kind]).toEqual([
    'math.sinn',
    'did you mean `math.sin`?',
    'UnknownName',
  ]);

  const doubtful = "'🦖' == 'x' ? --5";
  const [lint] = new Compiler().lint(doubtful);
  expect(lint).toMatchObject({ kind: 'DoubleNegation', breaksInGame: true, start: doubtful.indexOf('--') });
});

test('functions answer queries, and what they throw comes out of the evaluation', () => {
  const failure = new Error('no map');
  const compiler = new Compiler({
    queries: {
      holds: (items) => items.includes('bow'),
      index: (_, entity) => entity,
      biome: () => {
        throw failure;
      },
    },
  });
  const state = compiler.state();
  expect(() => compiler.compile('q.biome').evaluate(state)).toThrow(failure);
  expect(compiler.compile("q.holds('axe', 'bow') * 90").evaluate(state)).toBe(90);
  expect(
    compiler
      .batch(70)
      .run(compiler.compileAll(['q.index']))
      .at(-1),
  ).toBe(69);
});

test('a batch runs columns, and gives the results text by text', () => {
  const compiler = new Compiler();
  const program = compiler.compileAll(['v.age = v.age + 1; return v.age;', "v.kind == 'spark' ? -1"]);
  const [batch, age] = [compiler.batch(3), compiler.slot('v.age')];
  batch.setColumn(age, Float32Array.of(1, 2, 3));
  batch.set(1, 'v.kind', 'spark');
  expect([...batch.run(program)]).toEqual([2, 3, 4, 0, -1, 0]);
  expect([...batch.column(age)]).toEqual([2, 3, 4]);
  expect(errorOf(() => batch.setColumn(age, new Float32Array(4))).kind).toBe('WrongLength');
});

test('bad input is refused, and the module goes on working', () => {
  const circle: Record<string, number> = {};
  Object.assign(circle, { next: circle });
  const compiler = new Compiler();
  expect(() => compiler.state().set('v.x', circle)).toThrow(TypeError);
  expect(() => compiler.batch(2 ** 31)).toThrow(RangeError);
  expect(() => new Compiler({ engineVersion: 'newest' })).toThrow(TypeError);
  expect(errorOf(() => compiler.state().set(new Compiler().slot('v.x'), 1)).kind).toBe('ForeignHandle');
  expect(errorOf(() => evaluate(`${'-('.repeat(50_000)}1${')'.repeat(50_000)}`)).kind).toBe('Limit');
  expect(evaluate(`${'math.abs('.repeat(500)}v.x${')'.repeat(500)}`, { 'v.x': -4 })).toBe(4);
  expect(evaluate('loop(1e9, { loop(1e9, { v.n = 1; }); }); return 1;')).toBe(0);
});

test('the module is at most 200 KB gzipped', () => {
  const module = readFileSync(new URL('../wasm/molang_bg.wasm', import.meta.url));
  expect(gzipSync(module).length).toBeLessThanOrEqual(200_000);
});

test('options choose the language', () => {
  const compiler = new Compiler({ dialect: 'geckoLib', namespaces: ['my'], engineVersion: undefined });
  expect(compiler.compile('2 ^ 3 + my.size').evaluate(compiler.state())).toBe(8);
});

test('`this` reads 0 in a batch, whatever has passed through it', () => {
  const compiler = new Compiler();
  const batch = compiler.batch(2);
  batch.setColumn(compiler.slot('v.x'), Float32Array.of(5, 6));
  expect([...batch.run(compiler.compileAll(['this + 1']))]).toEqual([1, 1]);
});

test('a batch takes columns after the module’s memory has grown', () => {
  const compiler = new Compiler();
  const [batch, slot] = [compiler.batch(2), compiler.slot('v.x')];
  batch.setColumn(slot, Float32Array.of(1, 2));
  compiler.batch(2 ** 19)[Symbol.dispose]();
  batch.setColumn(slot, Float32Array.of(3, 4));
  expect([...batch.column(slot)]).toEqual([3, 4]);
});
