// The built page in Chromium, used as an author would.

import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import { programJson, runProgram } from '../../tools/program.js';
import { CORPUS, REPOSITORY, scratchFolder } from '../../tools/repository.js';
import { startBrowser } from './harness.js';
import {
  CONTROLLER,
  ENTITY,
  button,
  changedView,
  currentState,
  edit,
  openTab,
  openViewer,
  save,
  step,
  textOf,
  toggle,
  view,
} from './page-helpers.js';
import { behaviourFile } from './tiny-pack.js';

test('the demo has a control for each input that it reads, and shows why it is in a state', async () => {
  const page = await openViewer([]);
  await textOf(page.locator('aside label.molang')).toBe(
    'has_target is_alive is_grazing is_moving is_roaring hurt_time life_time target_x_rotation target_y_rotation variant',
  );
  await step(page, 10);
  await toggle(page, 'is_moving');
  await step(page, 7);
  await textOf(page.getByLabel('Conditions')).toMatch(
    /^walk fading from idle, 33% .* → idle !q\.is_moving 0 Plays walk$/,
  );
  expect(await page.locator('.state[aria-current=true]').textContent()).toBe('walk');
  await button(page, 'idle').click();
  await textOf(page.locator('.condition.holds')).toBe('→ walk q.is_moving 1');

  await step(page, 60);
  await openTab(page, 'Log');
  await textOf(page.getByRole('row')).toMatch(
    /sound step .*mob\.ravager\.step .*0\.17 s state idle → walk triceratops\.main q\.is_moving$/,
  );
  await openTab(page, 'Controllers');
  await button(page, 'Unset is_moving').click();
  await textOf(currentState(page)).toBe('idle');
  await button(page, 'Walk').click();
  await step(page, 10);
  await textOf(currentState(page)).toBe('walk');
});

test('it plays, pauses, scrubs back, evaluates Molang and plays one clip by itself', async () => {
  const page = await openViewer([]);
  await step(page, 30);
  await toggle(page, 'is_alive');
  await textOf(currentState(page)).toBe('die');
  await page.getByRole('slider', { name: 'Time', exact: true }).fill('15');
  await textOf(currentState(page)).toBe('idle');
  expect(await page.getByRole('switch', { name: 'is_alive' }).isChecked()).toBe(true);

  await openTab(page, 'Variables');
  await textOf(page.locator('.variables')).toContain('v.eyes_shut 0');
  await page.getByLabel('Molang to evaluate').fill('q.life_time * 100');
  await textOf(page.getByLabel('Result')).toBe('= 25');
  await page.getByLabel('Molang to evaluate').fill('math.sinn(1)');
  await textOf(page.getByLabel('Result')).toContain('did you mean math.sin?');

  await openTab(page, 'Controllers');
  await page.getByLabel('Speed').selectOption('4');
  await button(page, 'Play').click();
  await textOf(currentState(page)).toBe('die');
  await button(page, 'Pause').click();
  await page.getByLabel('What plays').selectOption('roar');
  await textOf(page.getByRole('tabpanel')).toContain('One clip plays by itself');
  await textOf(page.locator('.time')).toBe('0.00 s');
});

test('markers, equipment, the keyboard and the theme each change the view, which saves as a PNG', async () => {
  const page = await openViewer([]);
  await textOf(currentState(page)).toBe('idle');
  await page.getByText('Equipment', { exact: true }).click();
  const actions = [
    ...['Bones', 'Locators', 'Hit boxes', 'Dark theme'].map((name) => async () => button(page, name).click()),
    async () =>
      page
        .getByLabel('Body')
        .fill('demo:saddle')
        .then(async () => page.keyboard.press('Enter')),
    async () => page.locator('canvas').press('ArrowLeft'),
    async () => page.locator('canvas').press('+'),
  ];
  let picture = await view(page);
  for (const action of actions) picture = await changedView(page, picture, action);

  const png = await save(page, 'Save PNG');
  expect(png.subarray(1, 4).toString()).toBe('PNG');
  expect(png.length).toBeGreaterThan(20_000);
});

test('the program repeats a saved session, by the commands that the page gives', async () => {
  using scratch = scratchFolder();
  const page = await openViewer([scratch.pack]);
  await page.getByText('View and rules').click();
  await toggle(page, 'The game’s rules');
  await expect
    .poll(async () => page.getByRole('switch', { name: 'The game’s rules' }).isChecked())
    .toBe(true);
  await button(page, 'Walk').click();
  await step(page, 12);
  await page.getByLabel('Head yaw', { exact: true }).fill('30');
  await button(page, 'Hurt').click();
  await step(page, 12);
  await openTab(page, 'Variables');
  await page.getByLabel('Molang to evaluate').fill('v.look_yaw * 1e6');
  await textOf(page.getByLabel('Result')).toMatch(/^= \d{7}/);
  const shown = Number((await page.getByLabel('Result').innerText()).slice(2));

  writeFileSync(join(scratch.root, 'triceratops.scenario.json'), await save(page, 'Save scenario'));
  await page.getByRole('dialog').waitFor();
  const [play = [], render = []] = (await page.locator('dialog pre').allInnerTexts()).map((line) =>
    line.split(' ').slice(1),
  );
  expect(play).toContain('--as-game');
  const frames = programJson<{ variables: { look_yaw: number } }>(play, scratch.root);
  expect([frames.length, Math.fround((frames.at(-1)?.variables.look_yaw ?? 0) * 1e6)]).toEqual([25, shown]);
  runProgram([...render, '--size', '32'], scratch.root);
  expect(readFileSync(join(scratch.root, 'triceratops.gif'), 'latin1')).toMatch(/^GIF/);
});

test('with no WebGL it says so, and the rest works', async () => {
  const plain = await startBrowser(['--disable-3d-apis']);
  onTestFinished(async () => plain.close());
  const page = await openViewer([], { using: plain });
  await page.getByText('This browser has no WebGL').waitFor();
  await toggle(page, 'has_target');
  await textOf(currentState(page)).toBe('attack');
});

test.skipIf(!CORPUS)('Mojang’s wolf sits, and a pack lies on that base', async () => {
  const page = await openViewer([join(REPOSITORY, 'demo'), '--base', join(CORPUS, 'vanilla')], {
    query: '?entity=minecraft:wolf',
  });
  await toggle(page, 'is_sitting');
  await textOf(page.getByRole('group', { name: 'Controllers' })).toContain('wolf.sitting sitting');
  await textOf(page.locator('nav button').first()).toBe('triceratops demo');
});

test('the theme’s button changes the panels, against the system’s theme', async () => {
  const page = await openViewer([]);
  const background = async (): Promise<string> =>
    page.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor);
  await button(page, 'Dark theme').click();
  await expect.poll(background).toBe('rgb(18, 22, 27)');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.reload();
  await button(page, 'Light theme').click();
  await expect.poll(background).toBe('rgb(255, 255, 255)');
});

test('a property’s control shows what the entity reads, and its arrow brings the default back', async () => {
  using scratch = scratchFolder();
  const behaviour = join(scratch.root, 'behaviour');
  mkdirSync(join(behaviour, 'entities'), { recursive: true });
  const properties = { 'demo:n': { type: 'int', range: [0, 5], default: 1 } };
  writeFileSync(join(behaviour, 'entities/a.json'), behaviourFile(properties, 'demo:triceratops'));
  edit(join(scratch.pack, ENTITY), '"v.is_blinking', `"v.n = q.property('demo:n');", "v.is_blinking`);
  const page = await openViewer([scratch.pack, '--base', behaviour]);
  const field = page.getByLabel('Value of demo:n');
  await step(page, 5);
  for (const [typed, read] of Object.entries({ '9': '5', '2.5': '2' })) {
    await field.fill(typed);
    await field.press('Enter');
    await expect.poll(async () => field.inputValue()).toBe(read);
  }
  await step(page, 5);
  await button(page, 'Unset demo:n').click();
  await expect.poll(async () => field.inputValue()).toBe('1');
  await textOf(page.locator('.is-set')).toBe('');
});

test('an input whose value cannot be read says so, and shows no number', async () => {
  const page = await openViewer([]);
  // The runtime should be able to read every input, so the worker's answers are altered as they arrive.
  await page.addInitScript(() => {
    const readData = Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data');
    Object.defineProperty(MessageEvent.prototype, 'data', {
      get(this: MessageEvent): unknown {
        const data: { value?: { inputs?: Map<string, object> } } | null = readData?.get?.call(this);
        data?.value?.inputs?.set('query.variant', { error: { message: 'the cause' } });
        return data;
      },
    });
  });
  await page.reload();
  await textOf(page.getByTitle('the cause')).toBe('Its value cannot be read.');
  expect(await page.getByLabel('Value of variant').inputValue()).toBe('');
});

test('a pack’s text stays text', async () => {
  using scratch = scratchFolder();
  const markup = '<img src=x onerror=alert(1)>';
  const replace = (path: string, from: string, to: string): void => {
    const file = join(scratch.pack, path);
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(from, to));
  };
  replace(CONTROLLER, '"walk":', `"${markup}":`);
  replace(ENTITY, 'demo:triceratops', `demo:${markup}`);
  replace(ENTITY, 'mob.ravager.step', markup);
  replace(ENTITY, '"idle":', `"${markup}": "animation.triceratops.idle", "idle":`);
  replace(
    ENTITY,
    '"v.is_blinking',
    `"v.text = '${markup}'; v.is = q.get_name == '${markup}';", "v.is_blinking`,
  );
  replace('models/entity/triceratops.geo.json', '"head"', `"${markup}"`);
  replace('models/entity/triceratops.geo.json', '"locators": {', `"locators": { "${markup}": [0, 20, 0],`);
  writeFileSync(join(scratch.pack, `animations/${markup}.json`), `{ ${markup} }`);
  renameSync(scratch.pack, join(scratch.root, markup));

  const page = await openViewer([join(scratch.root, markup)]);
  const expectText = async (...selectors: string[]): Promise<void> => {
    for (const selector of selectors)
      await expect
        .poll(async () => (await page.locator(selector).allTextContents()).join())
        .toContain(markup);
    expect(await page.locator('[onerror]').count()).toBe(0);
  };
  await toggle(page, 'is_moving');
  await button(page, 'Locators').click();
  await expectText('.pack-name', 'nav', '.view-bar', '.locator-label', '.clip', 'aside option');
  for (const tab of ['Controllers', 'Log', 'Variables', 'Problems']) {
    await openTab(page, tab);
    await expectText('[role=tabpanel]');
  }
  writeFileSync(join(scratch.root, markup, `entity/${markup}.json`), markup);
  await expectText('[role=alert]');
  await save(page, 'Save scenario');
  await expectText('dialog');
});
