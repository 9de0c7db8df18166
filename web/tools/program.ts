import { execFileSync } from 'node:child_process';

import { inject } from 'vitest';

/** Runs the native program, and gives what it prints. */
export function runProgram(args: readonly string[], cwd?: string): string {
  return execFileSync(inject('program'), args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe' });
}

/** The lines of a command's `--json`. Each number is the `f32` that it spells. */
export function programJson<T>([command = '', ...args]: readonly string[], cwd?: string): T[] {
  const exact = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Math.fround(value) : value;
  const lines = runProgram([command, '--json', ...args], cwd)
    .trim()
    .split('\n');
  return lines.filter(Boolean).map((line): T => JSON.parse(line, exact));
}
