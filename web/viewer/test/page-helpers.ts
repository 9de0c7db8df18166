// What the tests of the built page share. A file that imports this gets a browser of its own.

import { readFileSync, writeFileSync } from 'node:fs';

import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

import { startBrowser, startServer } from './harness.js';

export const ENTITY = 'entity/triceratops.entity.json';
export const CONTROLLER = 'animation_controllers/triceratops.animation_controllers.json';

let browser: Browser;
beforeAll(async () => void (browser = await startBrowser()));
afterAll(async () => browser.close());

/** It starts paused. The test fails if the page throws, or contacts another host. */
export async function openViewer(
  args: string[],
  { query = '', width = 1100, using = browser } = {},
): Promise<Page> {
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

export const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true });
export const toggle = async (page: Page, name: string): Promise<void> =>
  page.getByRole('switch', { name, exact: true }).click();
export const openTab = async (page: Page, name: string): Promise<void> =>
  page.getByRole('tab', { name }).click();
export const textOf = (locator: Locator): ReturnType<typeof expect.poll<string>> =>
  expect.poll(async () => (await locator.allInnerTexts()).join(' ').replaceAll(/\s+/g, ' '));
export const currentState = (page: Page): Locator => page.locator('.conditions h3');

export async function step(page: Page, frames: number): Promise<void> {
  const time = page.getByRole('slider', { name: 'Time', exact: true });
  const target = Number(await time.inputValue()) + frames;
  await page.evaluate((count) => {
    for (let index = 0; index < count; index++)
      document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '.', bubbles: true }));
  }, frames);
  await expect.poll(async () => time.inputValue()).toBe(String(target));
}

export async function save(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFileSync(await download.path());
}

/** Does something, waits for the 3D view to differ from `before`, and gives the new picture. */
export async function changedView(page: Page, before: string, action: () => Promise<void>): Promise<string> {
  await action();
  await expect.poll(async () => view(page)).not.toBe(before);
  return view(page);
}

export async function view(page: Page): Promise<string> {
  const style = '.view-bar, .failure, .progress { display: none } canvas { outline: none }';
  return (await page.locator('canvas').screenshot({ style })).toString('base64');
}

export function edit(file: string, from: string, to: string): void {
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
}

export async function drop(page: Page, ...files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    const data = { items: [], files, dragOperationsMask: 1 };
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 200, data });
  }
}
