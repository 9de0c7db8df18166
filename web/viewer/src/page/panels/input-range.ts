import type { InputInfo } from 'blockrig';

import type { Range } from '../controls/slider.js';

/** What is usual for names that hold these words. The first that fits counts. */
const USUAL: [RegExp, Range][] = [
  [/x_rotation|pitch/, { min: -90, max: 90, step: 1 }],
  [/rotation|yaw|angle/, { min: -180, max: 180, step: 1 }],
  [/variant|skin_id|color|tier|count|state|level|stage|index/, { min: 0, max: 10, step: 1 }],
  [/health|ticks|hurt_time|duration/, { min: 0, max: 20, step: 1 }],
  [/vertical_speed|position_delta|direction/, { min: -2, max: 2, step: 0.01 }],
  [/ground_speed/, { min: 0, max: 10, step: 0.1 }],
  [/distance|life_time|time_stamp|position/, { min: 0, max: 100, step: 0.1 }],
  [/scale/, { min: 0, max: 4, step: 0.01 }],
];

/** The range of an input's slider. It reaches past each number that the input is compared with. */
export function rangeOf({ name, type, range, numbers }: InputInfo): Range {
  const guess = USUAL.find(([words]) => words.test(name))?.[1] ?? {
    min: 0,
    max: type === 'integer' ? 10 : 1,
    step: 0.01,
  };
  const step = type === 'integer' ? 1 : guess.step;
  if (range)
    return { min: range[0], max: range[1], step: type === 'integer' ? 1 : (range[1] - range[0]) / 100 || 1 };
  const [least = 0, most = 0] = [numbers[0], numbers.at(-1)];
  return {
    min: least < guess.min ? Math.floor(least * 1.5) : guess.min,
    max: most > guess.max ? Math.ceil(most * 1.5) : guess.max,
    step,
  };
}
