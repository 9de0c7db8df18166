// The two Molang peers. A binding takes a group, and gives a way to `write` one entity's inputs
// and to `evaluate` one expression.

import bridge from 'molang';
import MolangJs from 'molangjs/dist/molang.esm.js';

const zeroed = (names) => Object.fromEntries(names.map((name) => [name, 0]));

/** Trees that are parsed once skip even the cache. */
function bridgeTrees({ texts, names }) {
  const molang = new bridge.Molang(zeroed(names), { assumeFlatEnvironment: true });
  const values = molang.executionEnvironment.get();
  const trees = texts.map((text) => attempt(() => molang.parse(text)));
  return {
    write: (row) => names.forEach((name, index) => (values[name] = row[index])),
    evaluate: (index) => trees[index].eval(),
  };
}

// molangjs caches 400 texts, so each group has an instance. It copies all the variables that it is
// given on every call, which these two bindings avoid in different ways.

function molangJsHandler({ texts, names }) {
  const molang = new MolangJs();
  const values = zeroed(names);
  molang.variableHandler = (name) => values[name];
  return {
    write: (row) => names.forEach((name, index) => (values[name] = row[index])),
    evaluate: (index) => molang.parse(texts[index]),
  };
}

function molangJsVariables({ texts, names, reads }) {
  const molang = new MolangJs();
  const variables = reads.map((inputs) => zeroed(inputs.map((input) => names[input])));
  return {
    write(row) {
      reads.forEach((inputs, index) => {
        for (const input of inputs) variables[index][names[input]] = row[input];
      });
    },
    evaluate: (index) => molang.parse(texts[index], variables[index]),
  };
}

const bindings = {
  molang: bridgeTrees,
  'molangjs by handler': molangJsHandler,
  'molangjs by variables': molangJsVariables,
};

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** Each expression's value for each entity. JSON turns what is not a finite number into null. */
function values(groups, bound) {
  return groups.flatMap(({ texts, rows }, group) => {
    const { write, evaluate } = bound[group];
    const columns = texts.map(() => []);
    for (const row of rows) {
      write(row);
      columns.forEach((column, index) => column.push(attempt(() => Number(evaluate(index)))));
    }
    return columns;
  });
}

function run(groups, bound, outputs, evaluates) {
  groups.forEach(({ texts, rows }, group) => {
    const { write, evaluate } = bound[group];
    const count = evaluates ? texts.length : 0;
    let output = 0;
    for (const row of rows) {
      write(row);
      for (let index = 0; index < count; index++) outputs[output++] = +evaluate(index);
    }
  });
}

function compilePasses(texts) {
  const molang = new bridge.Molang({}, { useCache: false });
  const molangJs = new MolangJs();
  molangJs.cache_enabled = false;
  let last;
  return {
    'compile molang'() {
      for (const text of texts) last = molang.parse(text);
      return last;
    },
    // It has no way to parse without evaluating.
    'compile molangjs'() {
      for (const text of texts) last = molangJs.parse(text);
      return last;
    },
  };
}

export function loadExpressions(groups) {
  const outputs = new Float64Array(groups[0].texts.length * groups[0].rows.length);
  const passes = compilePasses(groups.flatMap((group) => group.texts));
  const results = {};
  for (const [name, bind] of Object.entries(bindings)) {
    const bound = groups.map(bind);
    results[name] = values(groups, bound);
    passes[`run ${name}`] = () => run(groups, bound, outputs, true);
    passes[`write ${name}`] = () => run(groups, bound, outputs, false);
  }
  return { results, passes };
}
