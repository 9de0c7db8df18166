// The built page, while its pack changes on disk.

import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { zipSync } from 'fflate';
import { expect, test } from 'vitest';

import { REPOSITORY, readFolder, scratchFolder } from '../../tools/repository.js';
import {
  CONTROLLER,
  ENTITY,
  button,
  changedView,
  edit,
  openTab,
  openViewer,
  step,
  textOf,
  toggle,
  view,
} from './page-helpers.js';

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

test('a save that lacks what is playing is a broken one, and the session goes on when that is back', async () => {
  using scratch = scratchFolder();
  const [page, file] = [await openViewer([scratch.pack]), join(scratch.pack, ENTITY)];
  const text = readFileSync(file, 'utf8');
  const session = page.locator('.view-bar h2, .time, .is-set label');
  await page.getByText('Reloads on save').waitFor();
  await page.getByLabel('What plays').selectOption('roar');
  await textOf(page.getByRole('tabpanel')).toContain('One clip plays by itself');
  await toggle(page, 'is_alive');
  await step(page, 30);

  const faults: [() => void, string][] = [
    [() => rmSync(file), 'demo:triceratops'],
    [() => edit(file, 'demo:triceratops', 'demo:trike'), 'demo:triceratops'],
    [() => edit(file, '"roar":', '"bellow":'), 'roar'],
  ];
  for (const [breakPack, name] of faults) {
    breakPack();
    await textOf(page.getByRole('alert')).toMatch(new RegExp(`Show it anyway .*${name}`));
    writeFileSync(file, text);
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await textOf(session).toBe('demo:triceratops 0.50 s is_alive');
  }

  edit(file, '"roar":', '"bellow":');
  await page.getByRole('alert').waitFor();
  await page.getByLabel('What plays').selectOption('');
  await page.getByRole('option', { name: 'bellow' }).waitFor({ state: 'attached' });
  edit(file, 'demo:triceratops', 'demo:trike');
  await button(page, 'Show it anyway').click();
  await textOf(session).toBe('demo:trike 0.00 s');
});

test('a base’s entity of the same name does not silently stand in for one whose file is gone', async () => {
  using scratch = scratchFolder();
  const page = await openViewer([scratch.pack, '--base', join(REPOSITORY, 'demo')]);
  await page.getByText('Reloads on save').waitFor();
  rmSync(join(scratch.pack, ENTITY));
  await textOf(page.getByRole('alert')).toContain('pack no longer defines demo:triceratops');
});

test('a state that a save has taken away is named under Problems', async () => {
  using scratch = scratchFolder();
  const [page, file] = [await openViewer([scratch.pack]), join(scratch.pack, CONTROLLER)];
  await page.getByText('Reloads on save').waitFor();
  await toggle(page, 'is_grazing');
  await step(page, 30);
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('"graze":', '"feed":'));
  await openTab(page, 'Problems');
  await textOf(page.locator('.finding.warning')).toMatch(/graze.* not-restored/);
});

test('a file that is too large is left out and named, and a removed archive is named too', async () => {
  using scratch = scratchFolder();
  const [archive, backup] = [join(scratch.root, 'dino.mcpack'), join(scratch.pack, 'backup.zip')];
  writeFileSync(archive, zipSync(Object.fromEntries(readFolder(scratch.pack))));
  writeFileSync(backup, '');
  truncateSync(backup, 1.2e9);
  const page = await openViewer([scratch.pack, '--base', archive]);
  await openTab(page, 'Problems');
  await textOf(page.locator('.finding.warning')).toContain('backup.zip is left out');
  await page.getByText('Reloads on save').waitFor();
  rmSync(archive);
  await textOf(page.getByRole('alert')).toContain('cannot read dino.mcpack: no such file');
});
