// The package gives the bits of the native program.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { Pack, Run, type Scenario, check, demoFiles } from 'blockrig';
import { evaluate } from 'blockrig/molang';
import { expect, test } from 'vitest';

import { programJson } from '../../tools/program.js';
import { CORPUS, readFolder, readText, scratchFolder } from '../../tools/repository.js';
import { differences, playRecords } from './records.js';

test('the demo’s tour', () => {
  const ours = playRecords(new Run(Pack.load(demoFiles()).rig(), readText('demo/scenario.json')));
  expect(ours.length).toBeGreaterThan(100);
  expect(differences(programJson(['play']), ours, 0)).toEqual([]);
});

test('functions that differ between maths libraries, and random numbers', () => {
  const calls = [
    'sin(v.x)',
    'cos(v.x * 999)',
    'atan2(v.x, 7)',
    'acos(v.x / 50)',
    'exp(v.x)',
    'ln(v.x)',
    'pow(v.x, 2.7)',
    'ease_in_out_elastic(0, 9, v.x / 50)',
    'random(0, v.x)',
  ];
  for (const text of calls.map((call) => `math.${call}`)) {
    expect([{ value: evaluate(text, { 'v.x': 12.345 }) }]).toEqual(
      programJson(['eval', '--set', 'v.x=12.345', text]),
    );
  }
});

test.skipIf(!CORPUS).for(['player', 'wolf', 'squid', 'cod', 'blaze', 'warden', 'villager_v2'])(
  'Mojang’s %s, walking and armed',
  (name) => {
    using scratch = scratchFolder();
    const [vanilla, file] = [join(CORPUS, 'vanilla'), join(scratch.root, 'scenario.json')];
    const scenario: Scenario = {
      entity: `minecraft:${name}`,
      dt: 1 / 60,
      frames: 60,
      seed: 5,
      inputs: [
        {
          motion: { velocity: [1, 0, 3], head_yaw: 25, pitch: 10 },
          equip: { chest: 'iron_chestplate', main_hand: 'bow' },
        },
        { frame: 20, swing: true, hurt: true },
      ],
    };
    writeFileSync(file, JSON.stringify(scenario));
    using pack = Pack.load(readFolder(vanilla));
    const ours = playRecords(new Run(pack.rig(scenario.entity), scenario));
    expect(differences(programJson(['play', vanilla, '--scenario', file]), ours, 0)).toEqual([]);
  },
);

test.skipIf(!CORPUS)('the checker’s findings in Mojang’s pack', () => {
  const vanilla = join(CORPUS, 'vanilla');
  const native = programJson<{ message: string }>(['check', vanilla]).map(({ message }) => message);
  expect(native.length).toBeGreaterThan(10);
  expect(check(readFolder(vanilla), { name: vanilla }).map(({ message }) => message)).toEqual(native);
});
