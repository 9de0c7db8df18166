import type { Drop } from '../engine/sources.js';
import { messageOf } from '../message.js';
import { openDropped } from './state/commands.js';
import { failure, progress } from './state/signals.js';

/** Opens what was chosen in a file dialog. */
export function openChosenFiles(chosen: FileList | null): void {
  const files = Array.from(chosen ?? [], (file) => ({ file, path: file.webkitRelativePath || file.name }));
  open({ files, problems: [] });
}

/** Opens what was dropped on the page. */
export async function openDroppedItems({ items }: DataTransfer): Promise<void> {
  progress.value = { label: 'Listing the files' };
  const drop: Drop = { files: [], problems: [] };
  // The items can be read only until the event ends, so each is taken before anything is awaited.
  const listings = Array.from(items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) await list(entry, entry.name, drop);
    else if (file) drop.files.push({ file, path: file.name });
  });
  await Promise.all(listings);
  open(drop);
}

function open(drop: Drop): void {
  if (drop.files.length > 0) {
    openDropped(drop);
  } else {
    progress.value = undefined;
    failure.value = { title: `That cannot be opened: ${drop.problems[0] ?? 'it has no files'}`, errors: [] };
  }
}

/** Adds a file or a folder to the drop. What cannot be read is left out, and the rest goes on. */
async function list(entry: FileSystemEntry, path: string, drop: Drop): Promise<void> {
  try {
    if (isFile(entry)) {
      drop.files.push({ path, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) });
    } else if (isFolder(entry)) {
      const all = await childrenOf(entry);
      // Chromium gives no name for one that it cannot decode, and such a folder then stands for its parent.
      if (all.some(({ name }) => name === ''))
        drop.problems.push(`cannot read something in ${path}: the browser cannot decode its name`);
      const children = all.filter(({ name }) => name !== '' && !name.startsWith('.'));
      await Promise.all(children.map(async (child) => list(child, `${path}/${child.name}`, drop)));
    }
  } catch (error) {
    drop.problems.push(`cannot read ${path}: ${messageOf(error)}`);
  }
}

async function childrenOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const children: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}

function isFile(entry: FileSystemEntry): entry is FileSystemFileEntry {
  return entry.isFile;
}

function isFolder(entry: FileSystemEntry): entry is FileSystemDirectoryEntry {
  return entry.isDirectory;
}
