// The built page, used with the keyboard alone.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { expect, test } from 'vitest';

import { scratchFolder } from '../../tools/repository.js';
import { ENTITY, button, currentState, openViewer, textOf } from './page-helpers.js';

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

  // The focus is back on the button, and the list stays open under the arrow keys.
  await page.keyboard.press('Enter');
  await page.getByLabel('Search entities').press('Tab');
  for (const entity of ['demo:fern', 'demo:triceratops']) {
    await page.keyboard.press('ArrowUp');
    await textOf(page.locator('.view-bar h2')).toBe(entity);
  }
  await page.getByRole('tab', { name: 'Controllers' }).press('ArrowRight');
  await textOf(page.getByRole('tab', { selected: true })).toBe('Log');
});

test('a button that goes when it is pressed hands the focus on', async () => {
  const page = await openViewer([]);
  await page.getByRole('switch', { name: 'is_moving' }).press('Space');
  await button(page, 'Unset is_moving').press('Enter');
  await textOf(currentState(page)).toBe('idle');
  await page.keyboard.press('Space');
  await textOf(currentState(page)).toBe('walk');

  await button(page, 'roar').press('Enter');
  await button(page, 'Back to the current state').press('Enter');
  await textOf(page.locator('.conditions:focus h3')).toBe('walk');
});

test('the arrow keys skip nothing where a long list shows more', async () => {
  using scratch = scratchFolder();
  const text = readFileSync(join(scratch.pack, ENTITY), 'utf8');
  for (let number = 100; number < 402; number++)
    writeFileSync(
      join(scratch.pack, `entity/${number}.json`),
      text.replace('demo:triceratops', `a:${number}`),
    );
  const page = await openViewer([scratch.pack]);
  await button(page, 'a:399').press('ArrowDown');
  await button(page, 'a:400').waitFor();
  await page.keyboard.press('ArrowDown');
  await textOf(page.locator('.view-bar h2')).toBe('a:400');
});
