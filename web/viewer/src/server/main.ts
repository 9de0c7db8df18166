#!/usr/bin/env node

import { serve } from '@hono/node-server';
import { Command, InvalidArgumentError } from 'commander';
import open from 'open';

import { messageOf } from '../message.js';
import { makeApp } from './app.js';
import { PackOnDisk } from './pack-on-disk.js';
import { watchPacks } from './watch.js';

const LOOPBACK = '127.0.0.1';
const WRONG_CALL = 2;

interface Options {
  base?: string[];
  port: number;
  open: boolean;
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('A port is from 0 to 65535.');
  return Number(text);
}

const program = new Command('blockrig-viewer')
  .description('Opens a live debugger for a Minecraft Bedrock pack or a Blockbench project.')
  .argument('[PACK]', 'a folder, an archive or a .bbmodel (default: the built-in demo)')
  .option(
    '--base <PACK>',
    'load a pack beneath it, and above the bases given earlier',
    (path, all?: string[]) => [...(all ?? []), path],
  )
  .option('--port <N>', 'the port on the loopback address; 0 picks a free one', parsePort, 0)
  .option('--no-open', 'only print the address, and open no browser')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : WRONG_CALL))
  .parse();

function fail(error: unknown): never {
  return program.error(`error: ${messageOf(error)}`);
}

const options = program.opts<Options>();
if (options.base && program.args.length === 0) fail('--base needs a PACK to lie beneath');
const paths = [...(options.base ?? []), ...program.args];
const packs = await Promise.all(paths.map((path) => PackOnDisk.open(path))).catch(fail);
const app = makeApp(packs, await watchPacks(packs));

serve({ fetch: app.fetch, hostname: LOOPBACK, port: options.port }, ({ port }) => {
  const url = `http://${LOOPBACK}:${port}/`;
  console.log(url);
  if (options.open)
    open(url).catch(() => console.error('No browser could be started, so open that address in one.'));
}).on('error', fail);
