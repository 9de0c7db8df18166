export type MolangErrorKind =
  | 'Syntax'
  | 'UnknownName'
  | 'Arguments'
  | 'Misuse'
  | 'Limit'
  | 'WrongType'
  | 'ForeignHandle'
  | 'NoSuchLane'
  | 'WrongLength';

/** A text that is not Molang, or a name or a value that was refused. */
export class MolangError extends Error {
  override readonly name = 'MolangError';

  constructor(
    message: string,
    readonly kind: MolangErrorKind,
    /** How to mend it, often the nearest valid name. */
    readonly hint: string | undefined,
    /** The whole text that was refused. */
    readonly text: string,
    /** `text.slice(start, end)` is at fault. */
    readonly start: number,
    readonly end: number,
  ) {
    super(message);
  }
}
