// The crates' conformance cases, through the package.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

import { Pack, Run, Sampler, type Scenario } from 'blockrig';
import { Compiler, MolangError, type Value, type ValueInput } from 'blockrig/molang';
import { describe, expect, test } from 'vitest';

import { REPOSITORY, readFolder, readLines, readText } from '../../tools/repository.js';
import { bonesRecord, differences, playRecords } from './records.js';

interface MolangCase {
  id: string;
  expr: string;
  expect?: Value;
  error?: boolean;
  vars?: Record<string, ValueInput>;
  queries?: Record<string, ValueInput>;
  engine_version?: string;
}

function evaluateCase({ expr, vars = {}, queries = {}, engine_version }: MolangCase): Value {
  using compiler = new Compiler({ engineVersion: engine_version });
  using state = compiler.state();
  for (const [name, value] of Object.entries(vars)) {
    if (name.startsWith('array.') && Array.isArray(value)) compiler.setArray(name, value);
    else state.set(name === 'this' || name.startsWith('context.') ? name : `variable.${name}`, value);
  }
  for (const [name, value] of Object.entries(queries)) state.set(`query.${name}`, value);
  return compiler.compile(expr).evaluate(state);
}

describe('molang', () => {
  const cases = readLines<MolangCase>('molang/tests/data/cases.jsonl');

  test.for(cases.filter(({ error }) => error))('$id is refused', (each) => {
    expect(() => evaluateCase(each)).toThrow(MolangError);
  });

  test.for(cases.filter(({ error }) => !error))('$id', (each) => {
    const tolerance = typeof each.expect === 'number' ? 1e-5 * Math.max(1, Math.abs(each.expect)) : 0;
    expect(differences(evaluateCase(each), each.expect, tolerance)).toEqual([]);
  });
});

type SampleCase = { file: string; time: number } & (
  | { animation: string; bone: string; channel: string; expect: number[] }
  | { animations: string[]; geometry?: string; bones: object; locators?: object }
);

test.for(['keyframes/samples', 'bbmodel/samples', 'poses/poses', 'projects/samples'])('%s', (suite) => {
  const folder = join('bedrock-anim/tests/data', suite, '..');
  const samplers = new Map<string, Sampler>();
  const cases = readLines<SampleCase>('bedrock-anim/tests/data', `${suite}.jsonl`);
  const failures = cases.flatMap((each) => {
    const [animations, geometry, want] =
      'bone' in each
        ? [[each.animation], undefined, { bones: { [each.bone]: { [each.channel]: each.expect } } }]
        : [each.animations, each.geometry, { bones: each.bones, locators: each.locators ?? {} }];
    const key = [each.file, geometry, ...animations].join(' ');
    const sampler =
      samplers.get(key) ??
      new Sampler({
        file: readText(folder, each.file),
        geometry: geometry && readText(folder, geometry),
        animations,
      });
    samplers.set(key, sampler);
    const sample = sampler.sample(each.time);
    return differences(
      { bones: bonesRecord(sample), locators: sample.locators },
      want,
      1e-3,
      `${key} at ${each.time}`,
    );
  });
  expect(cases.length).toBeGreaterThan(30);
  expect(failures).toEqual([]);
});

function failuresOf(run: Run, frames: readonly { frame: number }[], tolerance: number): string[] {
  const records = playRecords(run);
  return frames.flatMap((want) => differences(records[want.frame], want, tolerance, `frame ${want.frame}`));
}

describe.for([
  'tests/data/controllers',
  'tests/data/motion',
  'tests/data/servers',
  'tests/data/clients_of_servers',
  'cli/tests/data/actors',
])('%s', (suite) => {
  test.for(readdirSync(join(REPOSITORY, suite)))('%s', (name) => {
    const folder = join(REPOSITORY, suite, name);
    const flags: string[] = existsSync(join(folder, 'args.json'))
      ? JSON.parse(readText(suite, name, 'args.json'))
      : [];
    const scenario: Scenario = JSON.parse(readText(suite, name, 'scenario.json'));
    const loaded = Pack.load(readFolder(folder));
    const pack = suite.endsWith('/servers') ? (loaded.server() ?? loaded) : loaded;
    const run = new Run(pack.rig(scenario.entity), scenario, {
      firstPerson: flags.includes('--first-person'),
    });
    if (flags[0] === '--equip')
      run.addInputs({ inputs: [{ equip: Object.fromEntries([flags[1]?.split('=') ?? []]) }] });
    expect(failuresOf(run, JSON.parse(readText(suite, name, 'expect.json')), 1e-4)).toEqual([]);
  });
});

describe('equipment', () => {
  const suite = 'cli/tests/data/equipment';
  const pack = Pack.load(readFolder(join(REPOSITORY, suite, 'pack')));
  const cases = readLines<{ name: string; args: [string, string, string]; play?: { frame: number }[] }>(
    suite,
    'cases.jsonl',
  );

  test.for(cases.filter(({ play }) => play))('$name', ({ args, play = [] }) => {
    const scenario: Scenario = JSON.parse(readText(suite, args[2]));
    expect(failuresOf(new Run(pack.rig(scenario.entity), scenario), play, 1e-3)).toEqual([]);
  });
});
