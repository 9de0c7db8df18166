// Both packages as a newcomer gets them: packed, and installed in an empty folder.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';

import { REPOSITORY, scratchFolder } from '../../tools/repository.js';
import { startBrowser, startServer } from './harness.js';

const SCRIPT = `
import { DrawListBuilder, Pack, demoFiles } from 'blockrig';
import { evaluate } from 'blockrig/molang';
import { EntityObject } from 'blockrig/three';

const pack = Pack.load(demoFiles());
const [dino, object] = [pack.rig().spawn(), new EntityObject()];
dino.advance(0);
object.follow(dino, new DrawListBuilder(pack));
console.log('result', evaluate('6 * 7'), object.bone('head').name);
`;

const scratch = scratchFolder();
const root = join(scratch.root, 'project');

beforeAll(() => {
  mkdirSync(root);
  const npm = (cwd: string, ...args: string[]): unknown => execFileSync('npm', args, { cwd, stdio: 'pipe' });
  npm(join(REPOSITORY, 'web'), 'pack', '--workspaces', '--pack-destination', root);
  const tarballs = readdirSync(root).map((name) => `./${name}`);
  writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
  npm(root, 'install', '--prefer-offline', '--no-audit', 'three', ...tarballs);
  writeFileSync(join(root, 'main.js'), SCRIPT);
  writeFileSync(join(root, 'index.html'), '<script type="module" src="./main.js"></script>');
});
afterAll(() => scratch[Symbol.dispose]());

async function resultAt(url = ''): Promise<string> {
  await using browser = await startBrowser();
  const page = await browser.newPage();
  const [message] = await Promise.all([
    page.waitForEvent('console', (each) => each.text().startsWith('result')),
    page.goto(url),
  ]);
  return message.text();
}

test('each entry imports in Node', () => {
  expect(execFileSync('node', ['main.js'], { cwd: root, encoding: 'utf8' })).toBe('result 42 head\n');
});

test('each entry imports in a Vite page, under development and built', async () => {
  const options = { root, configFile: false, logLevel: 'error' } as const;
  const development = await (await createServer(options)).listen();
  expect(await resultAt(development.resolvedUrls?.local[0]).finally(async () => development.close())).toBe(
    'result 42 head',
  );
  await build(options);
  const built = await preview(options);
  expect(await resultAt(built.resolvedUrls?.local[0]).finally(async () => built.close())).toBe(
    'result 42 head',
  );
});

test('each entry imports in a page with no bundler', async () => {
  const imports = {
    three: './node_modules/three/build/three.module.js',
    blockrig: './node_modules/blockrig/dist/index.js',
    'blockrig/molang': './node_modules/blockrig/dist/molang.js',
    'blockrig/three': './node_modules/blockrig/dist/three/index.js',
  };
  writeFileSync(
    join(root, 'plain.html'),
    `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module" src="./main.js"></script>`,
  );
  // Previewing serves a folder's files as they are.
  const files = await preview({
    root: scratch.root,
    configFile: false,
    logLevel: 'error',
    build: { outDir: root },
  });
  expect(await resultAt(`${files.resolvedUrls?.local[0]}plain.html`).finally(async () => files.close())).toBe(
    'result 42 head',
  );
});

test('the installed viewer opens a pack', async () => {
  using server = await startServer([scratch.pack], join(root, 'node_modules/.bin/blockrig-viewer'));
  await using browser = await startBrowser();
  const page = await browser.newPage({ reducedMotion: 'reduce' });
  await page.goto(server.url);
  expect(await page.locator('.conditions h3').innerText()).toBe('idle');
});
