import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { CRATES, TARGET } from './toolchain.js';

/** @typedef {{ name: string, version: string, license: string, source: string | null, manifest_path: string }} Crate */

/** @param {string[]} args */
function cargo(...args) {
  return execFileSync('cargo', [...args, '--locked'], { cwd: CRATES, encoding: 'utf8', maxBuffer: 2 ** 26 });
}

/** The crates of others that are linked into the modules, with the text of each of their licences. */
export function thirdPartyLicences() {
  const linked = cargo('tree', '--edges=normal,no-proc-macro', `--target=${TARGET}`, '--prefix=none');
  const labels = new Set(linked.match(/^\S+ v\S+/gm));
  /** @type {{ packages: Crate[] }} */
  const { packages } = JSON.parse(cargo('metadata', '--format-version=1', `--filter-platform=${TARGET}`));

  const list = ["Rust's standard library: MIT OR Apache-2.0"];
  /** @type {Map<string, string[]>} */
  const cratesByText = new Map();
  for (const { name, version, license, source, manifest_path } of packages) {
    if (source === null || !labels.has(`${name} v${version}`)) continue;
    list.push(`${name} ${version}: ${license}`);
    for (const file of readdirSync(dirname(manifest_path), { withFileTypes: true })) {
      if (!file.isFile() || !/^(licen[cs]e|copying|copyright|notice)/i.test(file.name)) continue;
      const text = readFileSync(join(file.parentPath, file.name), 'utf8').trim();
      cratesByText.set(text, [...(cratesByText.get(text) ?? []), name]);
    }
  }
  const texts = [...cratesByText].map(([text, names]) => `==== ${[...new Set(names)].join(', ')}\n\n${text}`);
  return `${['The WebAssembly modules hold code of these crates.', list.join('\n'), ...texts].join('\n\n')}\n`;
}
