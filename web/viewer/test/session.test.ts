import { Pack, Run, demoFiles } from 'blockrig';
import { expect, test } from 'vitest';

import { Session } from '../src/engine/session.js';
import { controllerPack } from './tiny-pack.js';

const pack = Pack.load(demoFiles());

test('any frame of a long session is found again, and its scenario repeats it', () => {
  using session = new Session(pack, pack.rig(), false, { equip: { body: 'demo:saddle' } });
  const seen = new Map<number, unknown>();
  for (let frame = 7; frame < 9000; frame += 449) {
    session.seek(frame);
    session.supply({
      motion: { velocity: [0, 0, frame % 3] },
      queries: { has_target: frame % 2 ? true : null },
    });
    session.supply({ hurt: true });
    seen.set(frame, session.instance.frame());
  }
  for (const [frame, expected] of [...seen].toReversed().concat([...seen])) {
    session.seek(frame);
    expect(session.instance.frame()).toEqual(expected);
  }
  const run = new Run(pack.rig(), JSON.stringify(session.scenario()));
  while (run.advance() !== undefined);
  expect(run.instance().frame()).toEqual(session.instance.frame());
});

test('an input in the past replaces what had followed it', () => {
  using session = new Session(pack, pack.rig(), false, {});
  session.seek(100);
  session.supply({ queries: { is_alive: false } });
  session.seek(40);
  expect([session.supplied(), session.lastFrame]).toEqual([{}, 100]);
  session.supply({ queries: { is_moving: true } });
  session.seek(110);
  expect(session.scenario().inputs).toEqual([{ frame: 40, queries: { is_moving: true } }]);
  expect(session.log.filter(({ kind }) => kind === 'transition')).toMatchObject([
    { frame: 40, from: 'idle', to: 'walk', condition: 'q.is_moving' },
  ]);
});

test('of several transitions to one state, the log has the one that held', () => {
  const transitions = [{ b: 'q.is_baby' }, { b: 'q.is_sitting' }];
  const door = Pack.load(controllerPack({ default: { transitions }, b: {} }));
  using session = new Session(door, door.rig(), false, { queries: { is_sitting: true } });
  expect(session.log).toMatchObject([{ frame: 0, from: 'default', to: 'b', condition: 'q.is_sitting' }]);
});
