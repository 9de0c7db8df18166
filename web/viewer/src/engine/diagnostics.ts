import { BlockrigError, type Diagnostic } from 'blockrig';

import { messageOf } from '../message.js';

export function diagnosticOf(error: unknown): Diagnostic {
  return error instanceof BlockrigError ? error.diagnostic : unreadable(messageOf(error));
}

/** An error that has no place in a file. */
export function plainError(code: string, message: string): Diagnostic {
  return { severity: 'error', code, message, hint: undefined, definition: undefined, place: undefined };
}

export function unreadable(message: string): Diagnostic {
  return plainError('unreadable', message);
}

/** The errors that `earlier` does not have. An error stays the same when an edit moves it to another line. */
export function newErrors(all: readonly Diagnostic[], earlier: readonly Diagnostic[]): Diagnostic[] {
  const key = ({ place, definition, message }: Diagnostic): string =>
    JSON.stringify([place?.file, definition, message]);
  const known = new Set(earlier.map(key));
  return all.filter((diagnostic) => diagnostic.severity === 'error' && !known.has(key(diagnostic)));
}
