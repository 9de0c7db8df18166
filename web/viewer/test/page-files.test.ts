// The built page, given files by a drop or a dialog.

import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { zipSync } from 'fflate';
import { test } from 'vitest';

import { REPOSITORY, readFolder, scratchFolder } from '../../tools/repository.js';
import {
  ENTITY,
  button,
  currentState,
  drop,
  edit,
  openTab,
  openViewer,
  save,
  textOf,
  toggle,
} from './page-helpers.js';

test('it opens a folder, an archive and a dropped project, and goes on after a file that it cannot read', async () => {
  using scratch = scratchFolder();
  const page = await openViewer([]);
  const choose = async (name: string, path: string): Promise<void> => {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, name).click()]);
    await chooser.setFiles(path);
  };
  const [archive, broken] = [join(scratch.root, 'dino.mcpack'), join(scratch.root, 'broken.mcpack')];
  writeFileSync(archive, zipSync(Object.fromEntries(readFolder(scratch.pack))));
  writeFileSync(broken, readFileSync(archive).subarray(0, 500));

  await choose('Open file', broken);
  await textOf(page.getByRole('alert')).toMatch(/^That cannot be opened .*broken\.mcpack/);
  await toggle(page, 'is_moving');
  await textOf(currentState(page)).toBe('walk');
  await choose('Open file', archive);
  await textOf(page.locator('.pack-name, .conditions h3')).toBe('dino.mcpack idle');
  await choose('Open folder', scratch.pack);
  await textOf(page.locator('.pack-name, .conditions h3')).toBe('pack idle');

  await drop(page, join(REPOSITORY, 'bedrock-anim/tests/data/bbmodel/crane_v4.bbmodel'));
  await textOf(page.locator('nav section')).toMatch(/^projects 1 crane_v4/i);
});

test('a dropped file that holds nothing is named, and the page goes on with what it had', async () => {
  using scratch = scratchFolder();
  const page = await openViewer([]);
  const files = {
    'note.txt': 'a',
    'empty.mcpack': '',
    'text.mcpack': 'a',
    'empty.bbmodel': '',
    'cut.bbmodel': '{',
  };
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(scratch.root, name), text);
    await drop(page, join(scratch.root, name));
    await textOf(page.getByRole('alert')).toMatch(new RegExp(`^That cannot be opened .*${name}`));
    await textOf(page.locator('.pack-name, .conditions h3')).toBe('Demo idle');
  }
});

test('a dropped folder may have a hidden name', async () => {
  using scratch = scratchFolder();
  const page = await openViewer([]);
  renameSync(scratch.pack, join(scratch.root, '.pack'));
  await drop(page, join(scratch.root, '.pack'));
  await textOf(page.locator('.pack-name, .conditions h3')).toBe('.pack idle');
});

test.runIf(process.platform === 'linux')(
  'names that are not UTF-8 cost a dropped folder only those files',
  async () => {
    using scratch = scratchFolder();
    const page = await openViewer([]);
    const latin1 = (path: string): Buffer => Buffer.from(join(scratch.pack, path), 'latin1');
    writeFileSync(latin1('entity/café.json'), '{}');
    mkdirSync(latin1('models/été'));
    await drop(page, scratch.pack);
    await textOf(page.locator('.pack-name, .conditions h3')).toBe('pack idle');
    await openTab(page, 'Problems');
    for (const folder of ['entity', 'models'])
      await textOf(page.locator('.finding.error')).toContain(`cannot read something in pack/${folder}`);
    rmSync(latin1('entity/café.json'));
    rmSync(latin1('models/été'), { recursive: true });
  },
);

test('the bases stay beneath what is dropped, and the commands say what stands for it', async () => {
  using scratch = scratchFolder();
  const base = join(REPOSITORY, 'demo');
  const page = await openViewer([scratch.pack, '--base', base]);
  edit(join(scratch.pack, ENTITY), 'demo:triceratops', 'my:dino');
  await drop(page, join(scratch.pack, 'entity'), join(scratch.pack, 'manifest.json'));
  await textOf(page.locator('.pack-name, .view-bar h2, .conditions h3')).toBe('2 items my:dino idle');
  await save(page, 'Save scenario');
  await textOf(page.getByRole('dialog')).toMatch(/blockrig play FOLDER --base \S*demo.* In place of FOLDER/);
});
