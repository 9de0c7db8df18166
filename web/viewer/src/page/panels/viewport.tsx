import { effect, signal, useSignal } from '@preact/signals';
import { Bone, Box, Crosshair, Focus, type LucideIcon, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

import { IconButton } from '../controls/icon-button.js';
import { plural } from '../format.js';
import { Stage } from '../scene/stage.js';
import { reportFault, showBrokenSave } from '../state/commands.js';
import { play } from '../state/playback.js';
import {
  type Marker,
  cameraResets,
  failure,
  markers,
  progress,
  revision,
  subject,
} from '../state/signals.js';
import { theme } from '../state/theme.js';
import { Finding } from './finding.js';

const MAX_SHOWN_ERRORS = 3;
const MARKERS: [Marker, string, LucideIcon][] = [
  ['bones', 'Bones', Bone],
  ['locators', 'Locators', Crosshair],
  ['hitBoxes', 'Hit boxes', Box],
];

/** There is none in a browser with no WebGL. */
export const stage = signal<Stage>();

function resetCamera(): void {
  cameraResets.value++;
  revision.value++;
}

export function Viewport(): VNode {
  const host = useRef<HTMLDivElement>(null);
  const [lacksWebGl, drawsNothing] = [useSignal(false), useSignal(false)];
  useEffect(() => {
    try {
      if (host.current) stage.value = new Stage(host.current);
    } catch {
      lacksWebGl.value = true;
    }
    play((picture, aimsCamera) => {
      drawsNothing.value = picture?.drawList.models.length === 0;
      stage.value?.show(picture, markers.value, subject.value?.firstPerson ?? false);
      if (picture && aimsCamera) stage.value?.aim(picture);
    }).catch(reportFault);
    return effect(() => stage.value?.setTheme(theme.value));
  }, [lacksWebGl, drawsNothing]);

  return (
    <div class="viewport">
      <div ref={host} class="stage" />
      {lacksWebGl.value ? (
        <p class="stage-message">
          This browser has no WebGL, so there is no 3D view. The rest of the page works.
        </p>
      ) : (
        drawsNothing.value && (
          <p class="stage-message">
            Nothing is drawn: no render controller applies, or its geometry is missing.
          </p>
        )
      )}
      <div class="view-bar">
        <h2>{subject.value?.entity}</h2>
        <div class="view-tools">
          {MARKERS.map(([marker, label, Icon]) => (
            <button
              key={marker}
              type="button"
              title={label}
              aria-pressed={markers.value[marker]}
              onClick={() => (markers.value = { ...markers.value, [marker]: !markers.value[marker] })}
            >
              <Icon size={14} />
              <span class="wide-only">{label}</span>
            </button>
          ))}
          <IconButton icon={Focus} label="Reset the camera" onClick={resetCamera} />
        </div>
      </div>
      <Progress />
      <FailureBanner />
    </div>
  );
}

function Progress(): VNode | null {
  if (!progress.value) return null;
  const { label, fraction } = progress.value;
  return (
    <div class="progress" role="status">
      {label}…
      {fraction === undefined ? (
        <progress key="unknown" aria-label={label} />
      ) : (
        <progress aria-label={label} value={fraction} />
      )}
    </div>
  );
}

function FailureBanner(): VNode | null {
  if (!failure.value) return null;
  const { title, errors, canShowSave } = failure.value;
  return (
    <div class="failure" role="alert">
      <div class="title-row">
        <h2>{title}</h2>
        {canShowSave ? (
          <button type="button" class="outlined" onClick={showBrokenSave}>
            Show it anyway
          </button>
        ) : (
          <IconButton icon={X} label="Dismiss" onClick={() => (failure.value = undefined)} />
        )}
      </div>
      {errors.slice(0, MAX_SHOWN_ERRORS).map((error, index) => (
        <Finding key={index} diagnostic={error} />
      ))}
      {errors.length > MAX_SHOWN_ERRORS && (
        <p class="tip">See Problems for {plural(errors.length - MAX_SHOWN_ERRORS, 'more error')}.</p>
      )}
    </div>
  );
}
