// A session that goes on after its pack is saved.

import { type Frame, Pack, Run } from 'blockrig';
import { expect, test } from 'vitest';

import { Session } from '../src/engine/session.js';
import { behaviourFile, controllerPack, entityFile } from './tiny-pack.js';

const start = (pack: Pack): Session => new Session(pack, pack.rig('my:a'), false, {});
const save = (session: Session, pack: Pack): void => session.moveToRig(pack, pack.rig('my:a'));
const stateOf = (session: Session): string | undefined => Object.values(session.instance.frame().states)[0];

const opensAt = (seconds: number): Pack =>
  Pack.load(controllerPack({ default: { transitions: [{ open: `q.life_time > ${seconds}` }] }, open: {} }));

const withScripts = (scripts: object): Pack => Pack.load({ 'entity/a.json': entityFile({ scripts }) });

function withProperties(properties: Record<string, object>): Pack {
  const bases = [Pack.load({ 'entities/a.json': behaviourFile(properties) })];
  return Pack.load({ 'entity/a.json': entityFile({}) }, { bases });
}

const int = (initial: number, most = 5): object => ({ type: 'int', range: [0, most], default: initial });

function playedFrames(session: Session, pack: Pack): Frame[] {
  using run = new Run(pack.rig('my:a'), JSON.stringify(session.scenario()));
  const frames = [];
  while (run.advance() !== undefined) frames.push(run.instance().frame());
  return frames;
}

test('a save carries the states on, until a step back to before it plays everything again', () => {
  using session = start(opensAt(0.1));
  const saved = opensAt(2);
  session.seek(100);
  save(session, saved);
  session.supply({ hurt: true });
  session.seek(150);
  session.supply({ swing: true });
  session.seek(100);
  expect([stateOf(session), session.log]).toMatchObject(['open', [{ frame: 7 }]]);

  const expected = playedFrames(session, saved);
  for (const frame of [99, 31, 29, 100, 150, 60]) {
    session.seek(frame);
    expect(session.instance.frame()).toEqual(expected[frame]);
  }
  expect(session.log).toMatchObject([{ frame: 121, to: 'open' }]);
});

test('what a save cannot carry on is told, for as long as it is missed', () => {
  using session = start(opensAt(0.1));
  session.seek(20);
  save(session, Pack.load(controllerPack({ default: {} })));
  expect(session.diagnostics()).toMatchObject([{ code: 'not-restored' }]);
  session.seek(19);
  expect(session.diagnostics()).toEqual([]);
});

test('a save applies what it changed in `initialize`, and leaves the other variables', () => {
  const counting = (initialize: string): Pack =>
    withScripts({
      initialize: [`v.count = 0; v.s.count = 0; ${initialize}`],
      pre_animation: ['v.count = v.count + 1; v.s.count = v.s.count + 1;'],
    });
  using session = start(counting('v.size = 3; v.gone = 1; v.s.x = 1; v.given = 1;'));
  session.seek(5);
  session.supply({ variables: { given: 7 } });
  session.seek(9);
  save(session, counting("v.size = 5; v.added = 'a'; v.s.x = 2; v.given = 2;"));
  expect(session.instance.frame().variables).toEqual({
    count: 10,
    size: 5,
    added: 'a',
    s: { count: 10, x: 2 },
    given: 7,
  });
});

test('motion goes on deriving a variable that a save begins to read', () => {
  using session = start(withScripts({}));
  const saved = withScripts({ pre_animation: ['v.seen = v.gliding_speed_value;'] });
  session.supply({ motion: { velocity: [0, 0, 0] } });
  session.seek(5);
  save(session, saved);
  session.supply({ motion: { velocity: [0, 0, 30] }, queries: { is_gliding: true } });
  session.seek(40);
  const { variables } = session.instance.frame();
  expect(variables.seen).toBeGreaterThan(1);
  expect(variables).toEqual(playedFrames(session, saved).at(-1)?.variables);
});

test('a property follows its default until it is set, and again once it is unset', () => {
  using session = start(withProperties({ 'my:free': int(1), 'my:set': int(1), 'my:unset': int(1) }));
  session.seek(5);
  session.supply({ properties: { 'my:set': 9, 'my:unset': 4 } });
  session.seek(10);
  session.supply({ properties: { 'my:unset': null } });
  expect(session.instance.frame().properties).toEqual({ 'my:free': 1, 'my:set': 5, 'my:unset': 1 });

  const saved = withProperties({ 'my:free': int(2), 'my:set': int(2, 20), 'my:unset': int(3) });
  session.seek(20);
  save(session, saved);
  const expected = { 'my:free': 2, 'my:set': 9, 'my:unset': 3 };
  expect(session.instance.frame().properties).toEqual(expected);
  expect(playedFrames(session, saved).at(-1)?.properties).toEqual(expected);
});
