// Plays the session against the wall clock, and fetches what the page shows.

import { batch } from '@preact/signals';
import type { Remote } from 'comlink';

import type { Engine } from '../../engine/engine.js';
import { FRAMES_PER_SECOND } from '../../engine/frame-rate.js';
import type { Picture } from '../../engine/subject.js';
import { type SessionInput, withInput } from '../../engine/supplied.js';
import { reportFault } from './commands.js';
import { engine } from './engine.js';
import * as state from './signals.js';

/** After a stall, such as a reload, play goes on from where it was and does not leap ahead. */
const MAX_SECONDS_PER_PICTURE = 0.1;
const DETAILS_MS = 80;
const FINDINGS_MS = 1000;
const SLOW_SEEK_MS = 400;

/** What the user has asked for since the last picture. */
let wanted: { start?: number; steps: number } = { steps: 0 };

export function seek(frame: number): void {
  wanted = { start: frame, steps: 0 };
  batch(() => {
    state.isPlaying.value = false;
    state.frame.value = frame;
    state.revision.value++;
  });
}

export function step(frames: number): void {
  wanted.steps += frames;
  state.isPlaying.value = false;
  state.revision.value++;
}

export function supply(input: SessionInput): void {
  engine.then((remote) => remote.supply(input)).catch(reportFault);
  state.supplied.value = withInput(state.supplied.value, input);
  state.revision.value++;
}

/** Runs for as long as the page does. `show` is given every picture, and told when to aim the camera. */
export async function play(
  show: (picture: Picture | undefined, aimsCamera: boolean) => void,
): Promise<never> {
  const remote = await engine;
  const refreshPanels = panelRefresher(remote);
  let [isStale, dueFrames, lastTime, cameraResets] = [true, 0, 0, 0];
  for (const signal of [state.revision, state.markers, state.watch, state.isPlaying])
    signal.subscribe(() => (isStale = true));

  for (;;) {
    const time = await new Promise(requestAnimationFrame);
    const seconds = Math.min((time - lastTime) / 1000, MAX_SECONDS_PER_PICTURE);
    lastTime = time;
    dueFrames = state.isPlaying.value ? dueFrames + seconds * state.speed.value * FRAMES_PER_SECOND : 0;
    const steps = Math.round(dueFrames);
    dueFrames -= steps;
    if (steps === 0 && !isStale) continue;

    const [wasStale, revision, aimsCamera] = [
      isStale,
      state.revision.value,
      cameraResets !== state.cameraResets.value,
    ];
    const withMarkers = aimsCamera || Object.values(state.markers.value).includes(true);
    const request = { start: wanted.start, steps: wanted.steps + steps, withMarkers };
    [wanted, isStale, cameraResets] = [{ steps: 0 }, false, state.cameraResets.value];
    try {
      const view = remote.view(request);
      const mayGoBack = request.start !== undefined || request.steps < 0;
      const picture = await (mayGoBack ? withSeekProgress(view) : view);
      show(picture, aimsCamera);
      if (revision !== state.revision.value) continue;
      batch(() => {
        state.frame.value = picture?.frame ?? 0;
        state.lastFrame.value = picture?.lastFrame ?? 0;
      });
      await refreshPanels(time, wasStale);
    } catch (error) {
      state.isPlaying.value = false;
      reportFault(error);
    }
  }
}

/** Going back to before a save plays the session again from its start, which may take long. */
async function withSeekProgress<T>(work: Promise<T>): Promise<T> {
  const progress = { label: 'Playing the session again' };
  const timer = setTimeout(() => (state.progress.value ??= progress), SLOW_SEEK_MS);
  return work.finally(() => {
    clearTimeout(timer);
    if (state.progress.value === progress) state.progress.value = undefined;
  });
}

/** The panels need not follow every frame. */
function panelRefresher(remote: Remote<Engine>): (time: number, isUrgent: boolean) => Promise<void> {
  let [detailsTime, findingsTime, lastFindings] = [0, 0, ''];
  return async (time, isUrgent) => {
    if (!isUrgent && time < detailsTime + DETAILS_MS) return;
    detailsTime = time;
    const revision = state.revision.value;
    const details = await remote.details(state.watch.value);
    if (revision !== state.revision.value) return;
    batch(() => {
      state.details.value = details;
      state.supplied.value = details?.supplied ?? {};
    });

    if (state.isPlaying.value && time < findingsTime + FINDINGS_MS) return;
    findingsTime = time;
    const findings = await remote.subjectDiagnostics();
    const text = JSON.stringify(findings);
    if (text !== lastFindings) state.subjectFindings.value = findings;
    lastFindings = text;
  };
}
