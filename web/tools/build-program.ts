// Builds the native `blockrig` program, against which the tests compare.

import { execFileSync } from 'node:child_process';

import type { TestProject } from 'vitest/node';

import { REPOSITORY } from './repository.js';

declare module 'vitest' {
  interface ProvidedContext {
    program: string;
  }
}

export default function setup(project: TestProject): void {
  const args = [
    'build',
    '--locked',
    '--package',
    'blockrig-cli',
    '--message-format',
    'json-render-diagnostics',
  ];
  const output = execFileSync('cargo', args, {
    cwd: REPOSITORY,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const messages = output
    .trim()
    .split('\n')
    .map((line): { executable?: string | null } => JSON.parse(line));
  const program = messages.findLast(({ executable }) => executable)?.executable;
  if (!program) throw new Error('Cargo built no program');
  project.provide('program', program);
}
