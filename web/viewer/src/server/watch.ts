import { basename } from 'node:path';

import { watch } from 'chokidar';

import { messageOf } from '../message.js';
import { type PackOnDisk, isSkipped } from './pack-on-disk.js';

/** Editors save in several steps, and exporters write several files. */
const QUIET_MS = 80;

/** Gives a target that gets the event `change` once the packs' files have changed and are quiet again. */
export async function watchPacks(packs: readonly PackOnDisk[]): Promise<EventTarget> {
  const changes = new EventTarget();
  if (packs.length === 0) return changes;
  const roots = packs.map((pack) => pack.root);
  const ignored = (path: string): boolean =>
    isSkipped(basename(path)) && !roots.some((root) => root.startsWith(path));
  let timer: NodeJS.Timeout | undefined;
  const watcher = watch(roots, { ignored, ignoreInitial: true, followSymlinks: false })
    .on('all', () => {
      clearTimeout(timer);
      timer = setTimeout(() => changes.dispatchEvent(new Event('change')), QUIET_MS);
    })
    .on('error', (error) =>
      console.error(`warning: some saves will be missed: ${JSON.stringify(messageOf(error))}`),
    );
  await new Promise<void>((resolve) => watcher.once('ready', resolve));
  return changes;
}
