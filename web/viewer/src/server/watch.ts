import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { watch } from 'chokidar';

import { messageOf } from '../message.js';
import { type PackOnDisk, isSkipped } from './pack-on-disk.js';

/** Editors save in several steps, and exporters write several files. */
const QUIET_MS = 80;
/** How often to look whether a folder has been replaced. */
const POLL_MS = 500;

/** Gives a target that gets the event `change` once the packs' files have changed and are quiet again. */
export async function watchPacks(packs: readonly PackOnDisk[]): Promise<EventTarget> {
  const changes = new EventTarget();
  if (packs.length === 0) return changes;
  let timer: NodeJS.Timeout | undefined;
  const onChange = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => changes.dispatchEvent(new Event('change')), QUIET_MS);
  };
  const roots = packs.map((pack) => pack.root);
  await new Promise<void>((resolve) => void keepWatching(roots, resolve, onChange));
  return changes;
}

/** The system watches a folder itself and not its path, so this begins again when another takes its place. */
async function keepWatching(roots: string[], onReady: () => void, onChange: () => void): Promise<never> {
  const ignored = (path: string): boolean =>
    isSkipped(basename(path)) && !roots.some((root) => root.startsWith(path));
  for (let isFirst = true; ; isFirst = false) {
    const identities = new Map<string, string | undefined>();
    for (const root of roots) identities.set(root, await identityAt(root));
    // A missing pack would be watched through its parent, which is not the viewer's to look at.
    const present = roots.filter((root) => identities.get(root) !== undefined);
    const watcher = watch(present, { ignored, alwaysStat: true, followSymlinks: false })
      .on('addDir', (path, found) => {
        if (found && !identities.has(path)) identities.set(path, identityOf(found));
      })
      .on('error', (error) =>
        console.error(`warning: some saves will be missed: ${JSON.stringify(messageOf(error))}`),
      );
    // A save may have come while nothing watched.
    watcher.once('ready', isFirst ? onReady : onChange).once('ready', () => watcher.on('all', onChange));
    await untilReplaced(identities);
    onChange();
    await watcher.close();
    // A watcher that is closed early is never ready.
    onReady();
  }
}

async function untilReplaced(identities: ReadonlyMap<string, string | undefined>): Promise<void> {
  for (;;) {
    await sleep(POLL_MS);
    for (const [path, identity] of identities) if ((await identityAt(path)) !== identity) return;
  }
}

async function identityAt(path: string): Promise<string | undefined> {
  return stat(path).then(identityOf, () => undefined);
}

/** A new folder may be given the inode of one that has just been removed. */
function identityOf({ ino, birthtimeMs }: Stats): string {
  return `${ino} ${birthtimeMs}`;
}
