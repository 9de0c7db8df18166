// The built page in Chromium, used as an author would.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { zipSync } from 'fflate';
import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { programJson, runProgram } from '../../tools/program.js';
import { CORPUS, REPOSITORY, readFolder, scratchFolder } from '../../tools/repository.js';
import { startBrowser, startServer } from './harness.js';

const CONTROLLER = 'animation_controllers/triceratops.animation_controllers.json';

let browser: Browser;
beforeAll(async () => void (browser = await startBrowser()));
afterAll(async () => browser.close());

/** It starts paused. The test fails if the page throws, or contacts another host. */
async function openViewer(args: string[], { query = '', width = 1100, using = browser } = {}): Promise<Page> {
  const server = await startServer(args);
  const page = await using.newPage({ viewport: { width, height: 700 }, reducedMotion: 'reduce' });
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on(
    'request',
    (request) => request.url().includes(server.url.slice(0, -1)) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await page.close();
    server[Symbol.dispose]();
    expect(faults).toEqual([]);
  });
  await page.goto(server.url + query);
  await button(page, 'Walk').waitFor();
  return page;
}

const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true });
const toggle = async (page: Page, name: string): Promise<void> =>
  page.getByRole('switch', { name, exact: true }).click();
const openTab = async (page: Page, name: string): Promise<void> => page.getByRole('tab', { name }).click();
const textOf = (locator: Locator): ReturnType<typeof expect.poll<string>> =>
  expect.poll(async () => (await locator.allInnerTexts()).join(' ').replaceAll(/\s+/g, ' '));
const currentState = (page: Page): Locator => page.locator('.conditions h3');

async function step(page: Page, frames: number): Promise<void> {
  const time = page.getByRole('slider', { name: 'Time', exact: true });
  const target = Number(await time.inputValue()) + frames;
  await page.evaluate((count) => {
    for (let index = 0; index < count; index++)
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '.', bubbles: true }));
  }, frames);
  await expect.poll(async () => time.inputValue()).toBe(String(target));
}

async function save(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path());
}

/** Does something, waits for the 3D view to differ from `before`, and gives the new picture. */
async function changedView(page: Page, before: string, action: () => Promise<void>): Promise<string> {
  await action();
  await expect.poll(async () => view(page)).not.toBe(before);
  return view(page);
}

async function view(page: Page): Promise<string> {
  const style = '.view-bar, .failure, .progress { display: none } canvas { outline: none }';
  return (await page.locator('canvas').screenshot({ style })).toString('base64');
}

function edit(file: string, from: string, to: string): void {
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
}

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

test('a save keeps the camera, inputs and states, and a broken one lies over the last good version', async () => {
  using scratch = scratchFolder();
  const [page, file] = [await openViewer([scratch.pack]), join(scratch.pack, CONTROLLER)];
  await page.getByText('Reloads on save').waitFor();
  await toggle(page, 'is_grazing');
  await step(page, 45);
  const picture = await changedView(page, await view(page), async () =>
    page.locator('canvas').press('ArrowUp'),
  );

  edit(file, '!q.is_grazing || q.is_moving', '!q.is_grazing || q.is_baby');
  await textOf(page.getByLabel('Conditions')).toMatch(/^graze for 0\.75 s .*q\.is_baby 0 Plays graze$/);
  await page.getByRole('switch', { name: 'is_baby' }).waitFor();
  expect(await view(page)).toBe(picture);

  edit(file, 'q.is_baby', 'q.is_baby +* 2');
  await textOf(page.getByRole('alert')).toMatch(
    new RegExp(`The last save has errors.*${CONTROLLER}:35:.*q\\.is_baby \\+\\* 2`),
  );
  await step(page, 15);
  await textOf(page.getByLabel('Conditions')).toMatch(/^graze for 1\.00 s/);

  edit(file, ' +* 2', '');
  await page.getByRole('alert').waitFor({ state: 'detached' });
  edit(file, '"states"', '"states" oops');
  await button(page, 'Show it anyway').click();
  await textOf(page.getByRole('tabpanel')).toContain('No controller plays here');
  await openTab(page, 'Problems');
  await textOf(page.locator('.finding.error')).toContain(`${CONTROLLER}:6:`);
});

test('a pack’s text stays text', async () => {
  using scratch = scratchFolder();
  const markup = '<img src=x onerror=alert(1)>';
  writeFileSync(
    join(scratch.pack, CONTROLLER),
    readFileSync(join(scratch.pack, CONTROLLER), 'utf8').replaceAll('"walk":', `"${markup}":`),
  );
  edit(join(scratch.pack, 'entity/triceratops.entity.json'), 'demo:triceratops', `demo:${markup}`);
  writeFileSync(join(scratch.pack, 'animations/bad.json'), `{ ${markup} }`);
  const page = await openViewer([scratch.pack]);
  await toggle(page, 'is_moving');
  for (const tab of ['Controllers', 'Log', 'Problems']) {
    await openTab(page, tab);
    await textOf(page.getByRole('tabpanel')).toContain(markup);
    expect(await page.locator('img[onerror]').count()).toBe(0);
  }
});

test('it opens a folder, an archive and a dropped project, and goes on after a file that it cannot read', async () => {
  using scratch = scratchFolder();
  const page = await openViewer([]);
  const choose = async (name: string, path: string): Promise<void> => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
    await chooser.setFiles(path);
  };
  const [archive, broken] = [join(scratch.root, 'dino.mcpack'), join(scratch.root, 'broken.mcpack')];
  writeFileSync(archive, zipSync(Object.fromEntries(readFolder(scratch.pack))));
  writeFileSync(broken, readFileSync(archive).subarray(0, 500));

  await choose('Open file', broken);
  await textOf(page.getByRole('alert')).toMatch(/^That cannot be opened .*broken\.mcpack/);
  await toggle(page, 'is_moving');
  await textOf(currentState(page)).toBe('walk');
  await choose('Open file', archive);
  await textOf(page.locator('.pack-name, .conditions h3')).toBe('dino.mcpack idle');
  await choose('Open folder', scratch.pack);
  await textOf(page.locator('.pack-name, .conditions h3')).toBe('pack idle');

  const session = await page.context().newCDPSession(page);
  const files = [join(REPOSITORY, 'bedrock-anim/tests/data/bbmodel/crane_v4.bbmodel')];
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 500,
      y: 200,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
  await textOf(page.locator('nav section')).toMatch(/^projects 1 crane_v4/i);
});

test('it fits a tablet, and its list is searched and walked by keyboard', async () => {
  const page = await openViewer([], { width: 768 });
  const rightEdges = await page
    .locator('header > *, .transport > *, aside')
    .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
  expect(Math.max(...rightEdges)).toBeLessThanOrEqual(768);
  await button(page, 'Show or hide the entities').press('Enter');
  await page.getByLabel('Search entities').fill('sad');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await textOf(page.locator('.view-bar h2')).toBe('demo:saddle');
  await page.getByRole('tab', { name: 'Controllers' }).press('ArrowRight');
  await textOf(page.getByRole('tab', { selected: true })).toBe('Log');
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
