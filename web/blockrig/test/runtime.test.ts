import { BlockrigError, Crowd, type Instance, Pack, check, demoFiles } from 'blockrig';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';

const MAIN = 'controller.animation.triceratops.main';
const demo = Pack.load(demoFiles());
const rig = demo.rig('demo:triceratops');

function entityFile(description: object): string {
  return JSON.stringify({ format_version: '1.10.0', 'minecraft:client_entity': { description } });
}

function walking(): Instance {
  const dino = rig.spawn();
  dino.set('is_moving', true);
  for (const dt of [0, 0.3]) dino.advance(dt);
  return dino;
}

test('a pack loads from an archive, from one within a map, and on a base', () => {
  const archive = zipSync(Object.fromEntries(demoFiles()));
  for (const source of [archive, archive.buffer, { 'inner/demo.mcpack': archive }]) {
    expect(Pack.load(source).rig().identifier).toBe('demo:triceratops');
  }
  const calf = entityFile({ identifier: 'my:calf', geometry: { default: 'geometry.triceratops' } });
  const pack = Pack.load({ 'entity/calf.json': calf }, { bases: [demo] });
  expect(pack.rig().spawn().update(0).bones).toContain('head');
  expect(pack.entities()).toContainEqual({ identifier: 'my:calf', kind: 'entity', isOwn: true });
  expect(pack.entities()).toContainEqual({ identifier: 'demo:saddle', kind: 'attachable', isOwn: false });
  expect(demo.entities().map(({ isOwn }) => isOwn)).toEqual([true, true, true]);
});

test('a refusal is an error that carries its diagnostic', () => {
  expect(() => demo.rig('demo:triceratop')).toThrow(BlockrigError);
  expect(() => demo.rig('demo:triceratop')).toThrow(
    expect.objectContaining({
      diagnostic: expect.objectContaining({ code: 'unknown-name', hint: 'did you mean `demo:triceratops`?' }),
    }),
  );
  expect(() => Pack.load(Uint8Array.of(1, 2, 3))).toThrow(BlockrigError);
  expect(() => rig.spawn().update(Number.NaN)).toThrow('`dt` must be finite');
  expect(() => rig.spawn().restore(Uint8Array.of(0, 9, 9))).toThrow(BlockrigError);
  // @ts-expect-error: There is no such slot.
  expect(() => rig.spawn().equip('tail', 'demo:fern')).toThrow(TypeError);
});

test('the checker’s places count UTF-16 units', () => {
  const text = `\n${entityFile({ identifier: 'my:🦖', scripts: { scale: 'math.sinn(1)' } })}`;
  const place = check({ 'entity/a.json': text }).find(({ severity }) => severity === 'error')?.place;
  expect(place).toMatchObject({ file: 'entity/a.json', line: 2, column: text.indexOf('math.sinn') });
  expect(text.slice(place?.start, place?.end)).toBe('math.sinn');
  expect(place?.excerpt.text.slice(place.excerpt.start, place.excerpt.end)).toBe('math.sinn');
});

test('a frame keeps its numbers when the module’s memory grows, and when the entity moves on', () => {
  const dino = walking();
  const frame = dino.frame();
  const before = [...frame.matrices];
  Pack.load(new Map([...demoFiles(), ['textures/large.png', new Uint8Array(2 ** 27)]])).free();
  expect([...dino.update(0.2).matrices]).not.toEqual(before);
  expect([...frame.matrices]).toEqual(before);
  expect(before).toHaveLength(frame.bones.length * 16);
});

test('equipment, motion, actions and runtime animations reach the entity', () => {
  const dino = rig.spawn();
  dino.equip('body', 'demo:saddle');
  dino.playAnimation('roar', { controller: 'mine', stopExpression: '0' });
  for (let step = 0; step < 10; step++) {
    dino.setMotion({ position: [0, 0, step * 0.2], pitch: 15 });
    dino.advance(0.05);
  }
  expect(dino.frame().states).toEqual({ [MAIN]: 'walk', mine: 'roar' });
  expect(dino.frame().equipment.body?.identifier).toBe('demo:saddle');
  expect(dino.evaluate('q.target_x_rotation')).toBe(15);

  dino.equip('body');
  dino.trigger('hurt');
  dino.startAction('roar', 48);
  const frame = dino.update(0.05);
  expect([frame.equipment, frame.states[MAIN], frame.draws[0]?.overlayColor?.[3]]).toEqual([{}, 'roar', 0.5]);
});

test('a snapshot and a clone play on with the same bits', () => {
  const [dino, twin] = [walking(), rig.spawn()];
  const clone = dino.clone();
  expect(twin.restore(dino.save())).toEqual([]);
  const expected = dino.update(0.1);
  expect([twin.update(0.1), clone.update(0.1)]).toEqual([expected, expected]);
});

test('a crowd’s members get the bits of instances', () => {
  const crowd = new Crowd();
  const members = Array.from({ length: 40 }, () => crowd.spawn(rig));
  crowd.setColumn(
    'is_moving',
    Float32Array.from(members, ({ index }) => index % 2),
  );
  members[2]?.set('has_target', true);
  for (const dt of [0, 0.3]) crowd.update(dt);

  const { matrices, bones } = walking().frame();
  expect(members[39]?.frame().matrices).toEqual(matrices);
  expect(members.slice(0, 3).map((member) => member.frame().states[MAIN])).toEqual([
    'idle',
    'walk',
    'attack',
  ]);
  expect(crowd.buffers()).toMatchObject([{ rig: 'demo:triceratops', boneCount: bones.length }]);
  const buffer = crowd.matrices(0);
  expect(buffer.slice(-bones.length * 12)).toEqual(matrices.filter((_, index) => index % 4 < 3));
  expect(crowd.matrices(0, buffer)).toBe(buffer);

  const late = crowd.insert(walking());
  crowd.remove(late);
  expect(() => late.frame()).toThrow(BlockrigError);
  expect(() => crowd.setColumn('is_movin', new Float32Array(crowd.columnLength))).toThrow('is_movin');
});

test('a rig lists exactly the inputs that it reads, with how it uses them', () => {
  const script = [
    "v.own = q.is_baby ? q.anim_time : q.property('my:coat') == 'Red' || q.property('my:coat') != 'blue';",
    "v.own = (v.stage == 2) + (q.position(1) > -64) + (v.wings && 1) + q.property('my:legs') + (c.other->q.health);",
  ];
  const properties = { 'my:legs': { type: 'int', range: [2, 8], default: 4, client_sync: true } };
  const behaviour = Pack.load({
    'entities/a.json': JSON.stringify({
      'minecraft:entity': { description: { identifier: 'my:a', properties } },
    }),
  });
  const pack = Pack.load(
    { 'entity/a.json': entityFile({ identifier: 'my:a', scripts: { pre_animation: script } }) },
    { bases: [behaviour] },
  );
  expect(pack.rig().inputs()).toMatchObject([
    { name: 'context.other' },
    { name: 'query.is_baby', type: 'flag' },
    { name: 'query.position(1)', type: 'number', numbers: [-64] },
    { name: "query.property('my:coat')", type: 'string', strings: ['Red', 'blue'], property: undefined },
    { name: "query.property('my:legs')", type: 'integer', range: [2, 8], property: 'my:legs' },
    { name: 'variable.stage', type: 'integer', numbers: [2] },
    { name: 'variable.wings', type: 'flag' },
  ]);
});

test('an instance gives the transitions of its last update, each with its condition', () => {
  const dino = rig.spawn();
  dino.set('is_moving', true);
  dino.advance(0);
  expect(dino.transitions()).toEqual([
    { controller: MAIN, from: 'idle', to: 'walk', condition: 'q.is_moving' },
  ]);
  dino.advance(0.1);
  expect(dino.transitions()).toEqual([]);
});
