interface GeneratedClass {
  readonly name: string;
  readonly prototype: { free(this: object): void };
}

/**
 * Makes a second disposal do nothing, and any other use after one throw before it reaches the module. An
 * exception from within the module would lose a piece of its stack each time, until none was left.
 */
export function guardDisposal(classes: readonly GeneratedClass[]): void {
  for (const { name, prototype } of classes) {
    // oxlint-disable-next-line typescript/unbound-method -- It is called on an object below.
    const freeMemory = prototype.free;
    const disposed = new WeakSet<object>();
    const refuse = (): never => {
      throw new TypeError(`this ${name} has been disposed of`);
    };
    function free(this: object): void {
      if (disposed.has(this)) return;
      disposed.add(this);
      freeMemory.call(this);
      Object.defineProperty(this, '__wbg_ptr', { get: refuse, enumerable: false });
    }
    Object.assign(prototype, { free, [Symbol.dispose]: free });
  }
}
