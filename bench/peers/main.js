// Answers each line `[command, argument]` with one line of JSON.

import { createInterface } from 'node:readline';

import { loadCrossfade } from './crossfade.js';
import { loadExpressions } from './molang.js';
import { loadSkeleton } from './three.js';
import { loadWasmExpressions, loadWasmSkeleton } from './wasm.js';

/** A loader gives `results` to check, and the `passes` that may then be timed, by name. */
const loaders = { crossfade: loadCrossfade, expressions: loadExpressions, skeleton: loadSkeleton };
/** These add their passes to those of the last loader, to race them. */
const additions = { 'wasm expressions': loadWasmExpressions, 'wasm skeleton': loadWasmSkeleton };
let passes = {};

function time(pass) {
  const start = process.hrtime.bigint();
  pass();
  return Number(process.hrtime.bigint() - start);
}

async function answer(command, argument) {
  if (command === 'time') return time(passes[argument]);
  const workload = await (loaders[command] ?? additions[command])(argument);
  passes = command in additions ? { ...passes, ...workload.passes } : workload.passes;
  return workload.results;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await answer(...JSON.parse(line))));
}
