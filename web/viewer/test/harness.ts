// Starts the built server, and a Chromium to look at it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';

import { type Browser, chromium } from 'playwright-core';

export const VIEWER = join(import.meta.dirname, '../dist/server/main.js');

export interface Server extends Disposable {
  /** The first line that it printed. */
  url: string;
}

export async function startServer(args: readonly string[], script = VIEWER): Promise<Server> {
  const child = spawn('node', [script, '--no-open', '--port', '0', ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [url]: unknown[] = await once(createInterface(child.stdout), 'line');
  return { url: String(url), [Symbol.dispose]: () => void child.kill() };
}

/** `CHROMIUM` may name the browser. Otherwise it is looked for on the path. */
export async function startBrowser(args: readonly string[] = []): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const onPath = folders.flatMap((folder) =>
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (executablePath === undefined) throw new Error('install Chromium, or set CHROMIUM to its path');
  return chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader', ...args] });
}
