// The slips that JavaScript allows. Each gets a clear error, and leaves the module as it was.

import { Crowd, DrawListBuilder, Pack, demoFiles } from 'blockrig';
import { Compiler, evaluate } from 'blockrig/molang';
import { expect, test } from 'vitest';

/** Passes a value where the types forbid it. */
function wrong(value: unknown): never {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- That is its purpose.
  return value as never;
}

const pack = Pack.load(demoFiles());
const [dino, crowd] = [pack.rig().spawn(), new Crowd()];
crowd.spawn(pack.rig());
crowd.update(0);

const [compiler, other] = [new Compiler(), new Compiler()];
const [state, batch, slot] = [compiler.state(), compiler.batch(2), compiler.slot('v.x')];
const [seven, sevens] = [compiler.compile('7'), compiler.compileAll(['7'])];
const asynchronous = new Compiler({ queries: { late: wrong(() => Promise.resolve(1)) } });

test.each<[() => unknown, string]>([
  [() => evaluate(wrong(0.5)), 'TypeError: expected a string, found number'],
  [() => state.get(wrong(slot)), 'TypeError: expected a string, found object'],
  [() => compiler.compileAll(wrong([1])), 'TypeError: expected an array of strings'],
  [() => new Compiler(wrong({ version: '1.2.3' })), 'TypeError: a compiler has no option `version`'],
  [() => new Compiler({ rules: wrong('strict') }), 'TypeError: `rules`: unknown variant `strict`'],
  [() => new Compiler({ queries: wrong({ health: 20 }) }), 'TypeError: `queries` must hold functions'],
  [() => asynchronous.compile('q.late').evaluate(asynchronous.state()), 'TypeError: a Molang value is'],
  [() => seven.evaluate(wrong(batch)), 'TypeError: expected instance of State'],
  [() => seven.evaluate(other.state()), 'MolangError: this State belongs to another compiler'],
  [() => batch.column(other.slot('v.x')), 'MolangError: this Slot belongs to another compiler'],
  [() => batch.run(wrong(seven)), 'TypeError: expected instance of BatchProgram'],
  [() => batch.run(sevens, wrong([0, 0])), 'TypeError: expected a Float32Array'],
  [() => batch.setColumn(slot, wrong(undefined)), 'TypeError: expected a Float32Array'],
  [() => batch.set(NaN, 'v.x', 1), 'RangeError: the entity must be a whole number'],
  [() => compiler.batch(-1), 'RangeError: the size must be a whole number'],
  [() => dino.set(wrong({ is_moving: 1 }), 1), 'TypeError: expected a string, found object'],
  [() => dino.equip('body', wrong(false)), 'TypeError: expected a string, found boolean'],
  [() => dino.equip(wrong('hand'), 'a:b'), 'TypeError: unknown variant `hand`'],
  [() => dino.setMotion(wrong({ position: [0, 0, 0], head_yaw: 9 })), 'unknown field `head_yaw`'],
  [() => dino.setMotion(wrong({ position: [0, 'up', 0] })), 'TypeError: `position[1]`: invalid type'],
  [() => dino.playAnimation('roar', wrong({ blend_out_time: 1 })), 'unknown field `blend_out_time`'],
  [() => Pack.load(demoFiles(), wrong({ base: [pack] })), 'unknown field `base`'],
  [() => pack.rig(undefined, wrong('walk')), 'TypeError: expected an object'],
  [() => crowd.spawn(wrong(pack)), 'TypeError: expected instance of Rig'],
  [() => crowd.matrices(0, wrong(Array.from(crowd.matrices(0)))), 'TypeError: expected a Float32Array'],
  [() => crowd.matrices(0.5), 'RangeError: the buffer must be a whole number'],
])('slip %#', (call, expected) => {
  expect(messageOf(call)).toContain(expected);
  crowd.update(0);
  expect([seven.evaluate(state), ...batch.run(sevens), dino.update(0).time]).toEqual([7, 7, 7, 0]);
});

test('an option that is undefined counts as left out', () => {
  const again = Pack.load(demoFiles(), wrong({ name: undefined, bases: undefined }));
  expect(again.rig(undefined, wrong({ animate: undefined })).identifier).toBe('demo:triceratops');
});

test('what is disposed of is refused for as long as it is tried, and may be disposed of again', () => {
  const [gone, builder] = [pack.rig().spawn(), new DrawListBuilder(pack)];
  const [goneState, goneProgram, goneSlot] = [compiler.state(), compiler.compile('1'), compiler.slot('v.x')];
  for (const each of [gone, goneState, goneProgram, goneSlot]) {
    each[Symbol.dispose]();
    each[Symbol.dispose]();
  }
  const uses: [() => unknown, string][] = [
    [() => builder.build(gone), 'Instance'],
    [() => seven.evaluate(goneState), 'State'],
    [() => goneState.set(slot, 1), 'State'],
    [() => goneProgram.evaluate(state), 'Program'],
    [() => state.set(goneSlot, 1), 'Slot'],
  ];
  for (const [use, name] of uses) {
    const messages = new Set(Array.from({ length: 5000 }, () => messageOf(use)));
    expect([...messages]).toEqual([`TypeError: this ${name} has been disposed of`]);
  }
  expect(Pack.load(demoFiles()).entities()).toEqual(pack.entities());
});

function messageOf(call: () => unknown): string {
  try {
    call();
  } catch (error) {
    return String(error);
  }
  return 'nothing was thrown';
}
