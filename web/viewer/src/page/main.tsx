import { effect, signal } from '@preact/signals';
import { type VNode, render } from 'preact';

import { openDroppedItems } from './open-files.js';
import { Dock } from './panels/dock.js';
import { EntityList } from './panels/entity-list.js';
import { Header } from './panels/header.js';
import { Inputs } from './panels/inputs.js';
import { Transport } from './panels/transport.js';
import { Viewport } from './panels/viewport.js';
import { onShortcut } from './shortcuts.js';
import { openFirst, reportFault } from './state/commands.js';
import { subject } from './state/signals.js';

/** On a narrow screen the list lies over the page, so it starts hidden and hides once an entity is chosen. */
const isNarrow = matchMedia('(max-width: 1000px)');
const showsList = signal(!isNarrow.matches);
const isDragging = signal(false);

function hideOverlaidList(): void {
  if (!isNarrow.matches) return;
  showsList.value = false;
  document.querySelector<HTMLElement>('.list-toggle')?.focus();
}

function App(): VNode {
  return (
    <div class={isDragging.value ? 'app dragging' : 'app'}>
      <Header onToggleList={() => (showsList.value = !showsList.value)} />
      {showsList.value && <EntityList onPicked={hideOverlaidList} />}
      <main>
        <Viewport />
        <Transport />
      </main>
      <Inputs />
      <Dock />
    </div>
  );
}

isNarrow.addEventListener('change', () => (showsList.value = !isNarrow.matches));
effect(() => {
  document.title = [subject.value?.entity, 'blockrig viewer'].filter(Boolean).join(' – ');
});

addEventListener('keydown', onShortcut);
addEventListener('dragover', (event) => {
  isDragging.value = event.dataTransfer?.types.includes('Files') ?? false;
  if (isDragging.value) event.preventDefault();
});
addEventListener('dragleave', (event) => (isDragging.value &&= event.relatedTarget !== null));
addEventListener('drop', (event) => {
  isDragging.value = false;
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  openDroppedItems(event.dataTransfer).catch(reportFault);
});

render(<App />, document.body);
openFirst();
