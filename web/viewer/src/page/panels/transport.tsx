import { Pause, Play, RotateCcw, StepBack, StepForward } from 'lucide-preact';
import type { VNode } from 'preact';

import { IconButton } from '../controls/icon-button.js';
import { formatTime } from '../format.js';
import { restart } from '../state/commands.js';
import { seek, step } from '../state/playback.js';
import { frame, isPlaying, lastFrame, speed, subject } from '../state/signals.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];

export function Transport(): VNode {
  return (
    <div class="transport" role="group" aria-label="Playback">
      <IconButton icon={RotateCcw} label="Restart" onClick={() => restart()} />
      <IconButton icon={StepBack} label="Step back" shortcut="," onClick={() => step(-1)} />
      <IconButton
        class="primary"
        icon={isPlaying.value ? Pause : Play}
        label={isPlaying.value ? 'Pause' : 'Play'}
        shortcut="Space"
        onClick={() => (isPlaying.value = !isPlaying.value)}
      />
      <IconButton icon={StepForward} label="Step forward" shortcut="." onClick={() => step(1)} />
      <Scrubber />
      <select
        aria-label="Speed"
        value={speed.value}
        onChange={(event) => (speed.value = Number(event.currentTarget.value))}
      >
        {SPEEDS.map((factor) => (
          <option key={factor} value={factor}>
            {factor}×
          </option>
        ))}
      </select>
      <select
        class="clip"
        aria-label="What plays"
        value={subject.value?.clip ?? ''}
        onChange={(event) => restart({ clip: event.currentTarget.value || undefined })}
      >
        <option value="">Whole entity</option>
        <optgroup label="One clip by itself">
          {subject.value?.clips.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </optgroup>
      </select>
    </div>
  );
}

/** It stands apart because it changes in every frame. */
function Scrubber(): VNode {
  const time = formatTime(frame.value);
  return (
    <>
      <input
        type="range"
        aria-label="Time"
        aria-valuetext={time}
        min={0}
        max={lastFrame.value}
        value={frame.value}
        onPointerDown={() => (isPlaying.value = false)}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <span class="time" title={`Frame ${frame.value}`}>
        {time}
      </span>
    </>
  );
}
