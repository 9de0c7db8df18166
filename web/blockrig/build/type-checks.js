import { readFileSync, writeFileSync } from 'node:fs';

/**
 * Makes the generated bindings throw a `TypeError` for an argument of the wrong type. They would take any value
 * for a string and then trap, unless they were built with `--debug`, which slows every call back to JavaScript.
 * @param {string} path
 */
export function addTypeChecks(path) {
  const check = "if (typeof arg !== 'string') throw new TypeError('expected a string, found ' + typeof arg);";
  const bindings = readFileSync(path, 'utf8')
    .replace(/^function passStringToWasm0\(arg, .*/m, `$&\n    ${check}`)
    .replace('new Error(`expected instance of', 'new TypeError(`expected instance of');
  writeFileSync(path, bindings);
}
