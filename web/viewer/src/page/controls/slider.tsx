import type { VNode } from 'preact';

import { rounded } from '../format.js';
import { TextField } from './text-field.js';

export interface Range {
  min: number;
  max: number;
  step: number;
}

interface Props extends Range {
  id: string;
  label: string;
  /** With none, the field is blank. */
  value: number | undefined;
  onChange: (value: number) => void;
}

/** A slider, with a field for a number that is exact or out of its range. */
export function Slider({ id, label, value, onChange, ...range }: Props): VNode {
  const commit = (text: string): void => {
    if (text !== '' && Number.isFinite(Math.fround(Number(text)))) onChange(Number(text));
  };
  return (
    <div class="slider">
      <input
        id={id}
        type="range"
        {...range}
        value={value ?? 0}
        onInput={(event) => commit(event.currentTarget.value)}
      />
      <TextField
        type="number"
        label={`Value of ${label}`}
        value={value === undefined ? '' : String(rounded(value))}
        onCommit={commit}
      />
    </div>
  );
}
