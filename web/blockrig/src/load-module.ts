/** Reads a WebAssembly file that lies beside the package's scripts, in Node or in a browser. */
export async function loadModule(url: URL): Promise<Response | Uint8Array<ArrayBuffer>> {
  // Unlike an import, this call leaves nothing for a bundler to resolve.
  if (url.protocol === 'file:') return process.getBuiltinModule('node:fs').promises.readFile(url);
  return fetch(url);
}
