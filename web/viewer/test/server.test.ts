import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { expect, onTestFinished, test } from 'vitest';

import { scratchFolder } from '../../tools/repository.js';
import type { PackListing } from '../src/protocol.js';
import { VIEWER, startServer } from './harness.js';

/** Unlike `fetch`, this sends the path and the headers just as they are given. */
async function statusOf(url: string, path: string, headers = {}): Promise<number | undefined> {
  return new Promise((resolve, reject) =>
    get(url, { path, headers }, (response) => resolve(response.resume().statusCode)).on('error', reject),
  );
}

async function read(url: string, paths: string[]): Promise<string[]> {
  const form = await (
    await fetch(`${url}files/0`, { method: 'POST', body: JSON.stringify(paths) })
  ).formData();
  return Promise.all(
    [...form.values()].map(async (field) => (typeof field === 'string' ? `refused: ${field}` : field.text())),
  );
}

test('it prints its address first, and answers only to that', async () => {
  using server = await startServer([]);
  const { port } = new URL(server.url);
  expect(server.url).toBe(`http://127.0.0.1:${port}/`);
  const statuses = [
    {},
    { host: `localhost:${port}` },
    { host: `example.test:${port}` },
    { host: '127.0.0.1:1' },
    { origin: 'http://example.test' },
  ].map(async (headers) => statusOf(server.url, '/packs.json', headers));
  expect(await Promise.all(statuses)).toEqual([200, 200, 403, 403, 403]);
});

test.runIf(process.platform === 'linux')('it listens on the loopback address alone', async () => {
  using server = await startServer([]);
  const port = Number(new URL(server.url).port).toString(16).toUpperCase().padStart(4, '0');
  expect(readFileSync('/proc/net/tcp', 'utf8')).toContain(` 0100007F:${port} 00000000:0000 0A `);
});

test.skipIf(process.platform === 'win32')('it serves nothing outside the pack', async () => {
  using scratch = scratchFolder();
  const { root, pack } = scratch;
  writeFileSync(join(root, 'outside.json'), 'outside');
  writeFileSync(join(pack, '.hidden.json'), 'hidden');
  writeFileSync(join(pack, 'own.json'), 'own');
  const links = {
    'out.json': '../outside.json',
    up: '..',
    'alias.json': 'own.json',
    'shown.json': '.hidden.json',
    circle: '.',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(pack, name));
  execFileSync('mkfifo', [join(pack, 'pipe.json')]);
  using server = await startServer([pack]);

  const [listing]: PackListing[] = await (await fetch(`${server.url}packs.json`)).json();
  expect(
    listing?.files.map(({ path }) => path).filter((path) => !/^(anim|att|ent|mod|ren|tex)/.test(path)),
  ).toEqual(['alias.json', 'manifest.json', 'own.json', 'scenario.json']);
  expect(listing?.problems).toEqual(
    ['out.json', 'shown.json', 'up'].map((path) => `cannot read ${path}: it is a link out of the pack`),
  );

  const refused = [
    '../outside.json',
    'entity/../../outside.json',
    join(root, 'outside.json'),
    'out.json',
    'up/outside.json',
    '.hidden.json',
    'shown.json',
    'pipe.json',
    'entity',
    'a\0b',
  ];
  expect(await read(server.url, ['alias.json', ...refused])).toEqual([
    'own',
    ...refused.map(() => expect.stringMatching(/^refused: /)),
  ]);
  for (const path of ['/../server/main.js', '/%2e%2e/server/main.js', '/..%2fserver/main.js', '/own.json']) {
    expect(await statusOf(server.url, path)).toBeOneOf([400, 404]);
  }
});

test('of a single file, it serves no neighbour', async () => {
  using scratch = scratchFolder();
  using server = await startServer([join(scratch.pack, 'manifest.json')]);
  expect(await read(server.url, ['manifest.json', 'scenario.json'])).toEqual([
    expect.stringContaining('header'),
    'refused: it is not in the pack',
  ]);
});

test.for(['build/pack', 'build'])('saves are still told once %s is replaced', async (path) => {
  using scratch = scratchFolder();
  const at = (each: string): string => join(scratch.root, each);
  cpSync(scratch.pack, at('build/pack'), { recursive: true });
  using server = await startServer([at('build/pack')]);
  let told = 0;
  const request = get(`${server.url}changes`, (response) =>
    response.on('data', (chunk) => (told += Number(String(chunk).includes('change')))),
  );
  onTestFinished(() => void request.on('error', () => undefined).destroy());
  await once(request, 'response');
  // Just after its start the watcher reads the folder once more, which would hide a swap.
  await sleep(1500);

  for (const gapMs of [0, 1200]) {
    cpSync(at(path), at('new'), { recursive: true });
    renameSync(at(path), at(`old${gapMs}`));
    if (gapMs > 0) await sleep(gapMs);
    renameSync(at('new'), at(path));
    // What the swap itself causes must not be taken for the save.
    await sleep(1500);
    told = 0;
    writeFileSync(at('build/pack/entity/triceratops.entity.json'), String(gapMs));
    await expect.poll(() => told, { timeout: 5000 }).toBeGreaterThan(0);
  }
});

test('a wrong call gets a plain message', async () => {
  using server = await startServer([]);
  const calls: [string[], string][] = [
    [['missing'], 'cannot read missing: no such file or directory'],
    [['--port', '70000'], 'A port is from 0 to 65535'],
    [['--base', '.'], '--base needs a PACK'],
    [['--port', new URL(server.url).port], 'address already in use'],
  ];
  for (const [args, message] of calls) {
    const { status, stderr } = spawnSync('node', [VIEWER, '--no-open', ...args], { encoding: 'utf8' });
    expect([status, stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(message)]]);
  }
});
