// Our own npm package, on the workloads of `molang.js` and `three.js`. Each loader adds its passes to
// those of the peers, and every pass includes the copies into and out of WebAssembly.

import { existsSync } from 'node:fs';

function importBuilt(entry) {
  const url = new URL(`../../web/blockrig/dist/${entry}.js`, import.meta.url);
  if (!existsSync(url)) throw new Error('the wasm keys need `npm ci && npm run build` in web/');
  return import(url);
}

function bind({ Compiler }, { texts, names, rows }) {
  const compiler = new Compiler();
  const programs = texts.map((text) => compiler.compile(text));
  const together = compiler.compileAll(texts);
  const slots = names.map((name) => compiler.slot(name));
  const columns = names.map((_, input) => Float32Array.from(rows, (row) => row[input]));
  const [state, batch] = [compiler.state(), compiler.batch(rows.length)];
  const results = new Float32Array(texts.length * rows.length);
  return { programs, together, slots, rows, columns, state, batch, results };
}

function evaluateEach({ programs, slots, rows, state, results }) {
  for (let entity = 0; entity < rows.length; entity++) {
    const row = rows[entity];
    for (let input = 0; input < slots.length; input++) state.set(slots[input], row[input]);
    for (let index = 0; index < programs.length; index++) {
      results[index * rows.length + entity] = programs[index].evaluate(state);
    }
  }
  return results;
}

function runBatch({ together, slots, columns, batch, results }) {
  for (let input = 0; input < slots.length; input++) batch.setColumn(slots[input], columns[input]);
  return batch.run(together, results);
}

/** The bits of some numbers, which JSON carries exactly. */
const bits = (numbers) => [...new Uint32Array(numbers.buffer)];

export async function loadWasmExpressions(groups) {
  const molang = await importBuilt('molang');
  const bound = groups.map((group) => bind(molang, group));
  return {
    results: [evaluateEach, runBatch].map((run) => bound.flatMap((group) => bits(run(group)))),
    passes: { 'wasm eval': () => bound.forEach(evaluateEach), 'wasm batch': () => bound.forEach(runBatch) },
  };
}

export async function loadWasmSkeleton({ files, starts, dt }) {
  const { Crowd, Pack } = await importBuilt('index');
  const [rig, crowd] = [Pack.load(files).rig(), new Crowd()];
  for (const start of starts) {
    const instance = rig.spawn();
    instance.advance(0);
    instance.advance(start);
    crowd.insert(instance);
  }
  let matrices;
  function pose() {
    crowd.update(dt);
    matrices = crowd.matrices(0, matrices);
  }
  pose();
  return { results: bits(matrices), passes: { 'wasm pose': pose } };
}
