import { useSignal } from '@preact/signals';
import type { FunctionComponent, VNode } from 'preact';

import { moveAmongButtons } from '../controls/arrow-keys.js';
import { Controllers } from './controllers.js';
import { Log } from './log.js';
import { Problems, findings } from './problems.js';
import { Variables } from './variables.js';

const PANELS: Record<string, FunctionComponent> = { Controllers, Log, Variables, Problems };
const MIN_HEIGHT = 120;
const KEY_STEP = 40;

/** The tabs beneath the 3D view. */
export function Dock(): VNode {
  const [chosen, height] = [useSignal('Controllers'), useSignal(Math.round(innerHeight * 0.38))];
  const resize = (pixels: number): void => {
    height.value = Math.max(MIN_HEIGHT, Math.min(pixels, innerHeight - 2 * MIN_HEIGHT));
  };
  const problems = findings.value.filter(({ severity }) => severity !== 'note');
  const Panel = PANELS[chosen.value] ?? Controllers;
  return (
    <div class="dock" style={{ height: `${height.value}px` }}>
      <div
        class="splitter"
        role="separator"
        tabIndex={0}
        aria-label="Height of the panel"
        aria-valuenow={height.value}
        aria-valuemax={innerHeight}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) =>
          event.currentTarget.hasPointerCapture(event.pointerId) && resize(innerHeight - event.clientY)
        }
        onKeyDown={({ key }) =>
          resize(height.value + (key === 'ArrowUp' ? KEY_STEP : key === 'ArrowDown' ? -KEY_STEP : 0))
        }
      />
      <div role="tablist" onKeyDown={moveAmongButtons}>
        {Object.keys(PANELS).map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            type="button"
            role="tab"
            aria-selected={name === chosen.value}
            tabIndex={name === chosen.value ? 0 : -1}
            onClick={() => (chosen.value = name)}
          >
            {name}
            {PANELS[name] === Problems && problems[0] && (
              <span class={`badge ${problems[0].severity}`}>{problems.length}</span>
            )}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={`tab-${chosen.value}`}>
        <Panel />
      </div>
    </div>
  );
}
