import { fromEvent } from 'file-selector';

import { messageOf } from '../message.js';
import { openDropped } from './state/commands.js';
import { failure, progress } from './state/signals.js';

/** Opens what was dropped on the page, or chosen in a file dialog. */
export function openFilesOf(event: Event): void {
  progress.value = { label: 'Listing the files' };
  listAndOpen(event).catch((error: unknown) => {
    progress.value = undefined;
    failure.value = { title: `That cannot be opened: ${messageOf(error)}`, errors: [] };
  });
}

async function listAndOpen(event: Event): Promise<void> {
  const files = (await fromEvent(event)).filter((item) => item instanceof File);
  if (files.length === 0) throw new Error('it has no files');
  openDropped(files.map((file) => ({ file, path: (file.relativePath ?? file.name).replace(/^\.?\//, '') })));
}
