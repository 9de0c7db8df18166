// Commands that change the pack or the entity. They run one at a time.

import { batch } from '@preact/signals';
import type { EntityInfo } from 'blockrig';
import { type Remote, proxy } from 'comlink';

import type { Engine, Origin, Overview } from '../../engine/engine.js';
import type { Drop } from '../../engine/sources.js';
import type { Choice } from '../../engine/subject.js';
import type { Supplied } from '../../engine/supplied.js';
import { messageOf } from '../../message.js';
import { CHANGES, LISTING, type PackListing } from '../../protocol.js';
import { engine } from './engine.js';
import * as state from './signals.js';

let queue = Promise.resolve();
let changes: EventSource | undefined;
let isReloadQueued = false;

export function reportFault(error: unknown): void {
  state.failure.value = { title: `The viewer met an error: ${messageOf(error)}`, errors: [] };
}

function enqueue(command: (remote: Remote<Engine>) => Promise<unknown>): void {
  const run = async (): Promise<void> => {
    await engine.then(command).catch(reportFault);
    state.progress.value = undefined;
  };
  queue = queue.then(run);
}

/** Does some work of the engine's that tells its progress. */
async function withProgress<T>(
  work: (tell: (label: string, fraction?: number) => void) => Promise<T>,
): Promise<T> {
  // Progress comes by a channel of its own, so some may arrive after the result.
  let isDone = false;
  const tell = (label: string, fraction?: number): void => {
    if (!isDone) state.progress.value = { label, fraction };
  };
  return work(proxy(tell)).finally(() => (isDone = true));
}

/** Shows the result of a command, and says whether that worked. */
function show({ pack, subject, errors, canShowSave }: Overview, failureTitle: string): boolean {
  const title = canShowSave ? 'The last save has errors, so the version before it is shown' : failureTitle;
  batch(() => {
    state.pack.value = pack;
    state.subject.value = subject;
    state.failure.value = errors.length > 0 ? { title, errors, canShowSave } : undefined;
    state.revision.value++;
  });
  return errors.length === 0 || canShowSave;
}

async function start(remote: Remote<Engine>, choice: Choice, supplied: Supplied): Promise<void> {
  const before = state.subject.value;
  const overview = await remote.choose(choice, supplied);
  batch(() => {
    if (!show(overview, `${choice.entity} cannot be played`)) return;
    state.details.value = undefined;
    state.supplied.value = supplied;
    if (before?.entity !== choice.entity || before.firstPerson !== choice.firstPerson)
      state.cameraResets.value++;
    history.replaceState(null, '', `?entity=${encodeURIComponent(choice.entity).replaceAll('%3A', ':')}`);
  });
}

/**
 * If no entity plays, this chooses the one in the page's address, or else the pack's first. After a drop, the
 * address must not hide what was dropped behind an entity of a base.
 */
async function chooseAndCheck(remote: Remote<Engine>, prefersOwn = false): Promise<void> {
  const all = state.pack.value?.entities ?? [];
  const wanted = new URLSearchParams(location.search).get('entity');
  const tests = [
    (each: EntityInfo) => each.identifier === wanted && (each.isOwn || !prefersOwn),
    (each: EntityInfo) => each.isOwn,
    (each: EntityInfo) => each.identifier === wanted,
    () => true,
  ];
  const entity = tests.map((test) => all.find(test)).find(Boolean)?.identifier;
  if (!state.subject.value && entity !== undefined) {
    await start(remote, { entity, clip: undefined, firstPerson: false }, {});
  }
  state.progress.value = { label: 'Checking' };
  // The first picture goes ahead of the checker, which may take seconds.
  await new Promise((resolve) => setTimeout(resolve, 50));
  state.checkerFindings.value = await remote.check();
}

async function servedOrigin(): Promise<Origin & { kind: 'served' }> {
  const listings: PackListing[] = await (await fetch(LISTING)).json();
  return { kind: 'served', page: location.href, listings };
}

async function open(remote: Remote<Engine>, origin: Origin): Promise<boolean> {
  const isOpen = show(await withProgress((tell) => remote.open(origin, tell)), 'That cannot be opened');
  if (isOpen) await chooseAndCheck(remote, origin.kind === 'dropped');
  return isOpen;
}

/** Opens the server's packs and follows their saves, or else opens the demo. */
export function openFirst(): void {
  state.progress.value = { label: 'Starting' };
  enqueue(async (remote) => {
    const origin = await servedOrigin();
    if (origin.listings.length > 0) followSaves();
    await open(remote, origin);
  });
}

/** Opens something that is not on the server, whose saves then no longer matter. */
export function openDropped(drop: Drop): void {
  enqueue(async (remote) => {
    if (!(await open(remote, { kind: 'dropped', drop }))) return;
    changes?.close();
    state.connection.value = 'none';
  });
}

function followSaves(): void {
  changes = new EventSource(CHANGES);
  changes.addEventListener('message', reload);
  changes.addEventListener('error', () => (state.connection.value = 'lost'));
  changes.addEventListener('open', () => {
    if (state.connection.value === 'lost') reload();
    state.connection.value = 'live';
  });
}

function reload(): void {
  if (isReloadQueued) return;
  isReloadQueued = true;
  enqueue(async (remote) => {
    isReloadQueued = false;
    if (state.connection.value === 'none') return;
    const origin = await servedOrigin();
    const overview = await withProgress((tell) => remote.reload(origin, tell));
    if (show(overview, 'The last save cannot be loaded')) await chooseAndCheck(remote);
  });
}

export function showBrokenSave(): void {
  enqueue(async (remote) => {
    if (show(await remote.showBrokenSave(), 'The last save cannot be shown')) await chooseAndCheck(remote);
  });
}

export function chooseEntity(entity: string): void {
  enqueue((remote) => start(remote, { entity, clip: undefined, firstPerson: false }, {}));
}

/** Starts the session again, perhaps with another choice. The present inputs hold from its start. */
export function restart(change: Partial<Choice> = {}, supplied = state.supplied.value): void {
  enqueue(async (remote) => {
    if (!state.subject.value) return;
    const { entity, clip, firstPerson } = state.subject.value;
    await start(remote, { entity, clip, firstPerson, ...change }, supplied);
  });
}

export function setGameRules(isGameRules: boolean): void {
  enqueue(async (remote) => {
    state.progress.value = { label: 'Loading' };
    if (show(await remote.setGameRules(isGameRules), 'The rules cannot be changed'))
      await chooseAndCheck(remote);
  });
}
