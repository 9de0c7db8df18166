import type { Diagnostic } from '../wasm/runtime.js';

/** A call that was refused, and so changed nothing. */
export class BlockrigError extends Error {
  override readonly name = 'BlockrigError';

  constructor(
    message: string,
    /** Its code, its place and a hint. */
    readonly diagnostic: Diagnostic,
  ) {
    super(message);
  }
}
