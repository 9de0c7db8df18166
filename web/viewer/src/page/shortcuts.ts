import { step } from './state/playback.js';
import { isPlaying } from './state/signals.js';

/** The keys that work anywhere on the page, except where a control has its own use for them. */
export function onShortcut(event: KeyboardEvent): void {
  const { key, target } = event;
  if (
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    !(target instanceof Element)
  )
    return;
  if (target.matches('input:not([type=range], [type=checkbox]), select, dialog *')) return;
  if (key === ' ' && !target.matches('button, summary, [type=checkbox]')) isPlaying.value = !isPlaying.value;
  else if (key === ',') step(-1);
  else if (key === '.') step(1);
  else return;
  event.preventDefault();
}
