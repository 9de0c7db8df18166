// Each example in the README prints what its comments say.

import { execFileSync } from 'node:child_process';

import { expect, test } from 'vitest';

import { readText } from '../../tools/repository.js';

const examples = [...readText('web/blockrig/README.md').matchAll(/```js\n(.*?)```/gs)].map(
  ([, code = '']) => code,
);

test.for(examples)('example %#', (code) => {
  const expected = [...code.matchAll(/console\.log\(.*\/\/ (.*)/g)].map(([, line]) => `${line}\n`).join('');
  expect(expected).not.toBe('');
  expect(
    execFileSync('node', ['--input-type=module'], {
      input: code,
      cwd: import.meta.dirname,
      encoding: 'utf8',
    }),
  ).toBe(expected);
});
