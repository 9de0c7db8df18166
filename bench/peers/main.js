// Answers each line `[command, argument]` with one line of JSON.

import { createInterface } from 'node:readline';

import { loadCrossfade } from './crossfade.js';
import { loadExpressions } from './molang.js';
import { loadSkeleton } from './three.js';

/** A loader gives `results` to check, and the `passes` that may then be timed, by name. */
const loaders = { crossfade: loadCrossfade, expressions: loadExpressions, skeleton: loadSkeleton };
let passes = {};

function time(pass) {
  const start = process.hrtime.bigint();
  pass();
  return Number(process.hrtime.bigint() - start);
}

function answer(command, argument) {
  if (command === 'time') return time(passes[argument]);
  const workload = loaders[command](argument);
  passes = workload.passes;
  return workload.results;
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(answer(...JSON.parse(line))));
}
