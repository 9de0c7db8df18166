import { signal } from '@preact/signals';
import type { ScenarioInput } from 'blockrig';
import { HeartCrack, Sword } from 'lucide-preact';
import type { VNode } from 'preact';

import { Slider } from '../controls/slider.js';
import { supply } from '../state/playback.js';
import { subject, supplied } from '../state/signals.js';

const GAITS = ['Stand', 'Walk', 'Swim'] as const;
type Gait = (typeof GAITS)[number];

/** In blocks a second. */
const pace = signal(2.5);

function gaitOf({ velocity, in_water }: ScenarioInput['motion'] = {}): Gait {
  return in_water ? 'Swim' : velocity?.some((speed) => speed !== 0) ? 'Walk' : 'Stand';
}

function move(gait: Gait): void {
  const swims = gait === 'Swim';
  const velocity: [number, number, number] = [0, 0, gait === 'Stand' ? 0 : pace.value];
  // A server sends this flag, so motion does not derive it.
  const readsFlag = subject.value?.inputs.some(({ name }) => name === 'query.is_swimming');
  const flag =
    readsFlag && swims !== (gaitOf(supplied.value.motion) === 'Swim')
      ? { queries: { is_swimming: swims || null } }
      : {};
  supply({ motion: { velocity, on_ground: !swims, in_water: swims }, ...flag });
}

/** How the entity moves, and what happens to it. */
export function MotionControls(): VNode {
  const { motion } = supplied.value;
  const gait = gaitOf(motion);
  const setPace = (speed: number): void => {
    pace.value = speed;
    move(gait);
  };
  return (
    <>
      <div class="button-row">
        <div class="segments" role="group" aria-label="Gait">
          {GAITS.map((each) => (
            <button key={each} type="button" aria-pressed={each === gait} onClick={() => move(each)}>
              {each}
            </button>
          ))}
        </div>
      </div>
      <div class="button-row">
        <button type="button" class="outlined" onClick={() => supply({ swing: true })}>
          <Sword size={14} /> Swing
        </button>
        <button type="button" class="outlined" onClick={() => supply({ hurt: true })}>
          <HeartCrack size={14} /> Hurt
        </button>
      </div>
      {gait !== 'Stand' && (
        <SliderField
          id="pace"
          label="Pace"
          range={[0.1, 10, 0.1]}
          value={motion?.velocity?.[2] ?? 0}
          onChange={setPace}
        />
      )}
      <SliderField
        id="head-yaw"
        label="Head yaw"
        range={[-90, 90, 1]}
        value={motion?.head_yaw ?? 0}
        onChange={(head_yaw) => supply({ motion: { head_yaw } })}
      />
      <SliderField
        id="pitch"
        label="Pitch"
        range={[-90, 90, 1]}
        value={motion?.pitch ?? 0}
        onChange={(pitch) => supply({ motion: { pitch } })}
      />
    </>
  );
}

interface SliderFieldProps {
  id: string;
  label: string;
  range: [min: number, max: number, step: number];
  value: number;
  onChange: (value: number) => void;
}

function SliderField({ range: [min, max, step], ...slider }: SliderFieldProps): VNode {
  return (
    <div class="field short">
      <label for={slider.id}>{slider.label}</label>
      <Slider {...slider} {...{ min, max, step }} />
    </div>
  );
}
