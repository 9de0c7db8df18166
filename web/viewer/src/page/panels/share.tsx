import { useSignal } from '@preact/signals';
import type { Scenario } from 'blockrig';
import { Camera, Download, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';

import { IconButton } from '../controls/icon-button.js';
import { formatTime } from '../format.js';
import { reportFault } from '../state/commands.js';
import { engine } from '../state/engine.js';
import { pack, subject } from '../state/signals.js';
import { WithCode } from './finding.js';
import { stage } from './viewport.js';

/** The most that `blockrig render` records. */
const MAX_RENDERED_FRAMES = 10_000;

function fileName(ending: string): string {
  return `${subject.value?.entity.replace(/^.*:/, '').replaceAll(/[^\p{L}\p{N}_]+/gu, '_')}.${ending}`;
}

function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function savePicture(): Promise<void> {
  const png = await stage.value?.toPng();
  if (png) download(fileName('png'), png);
}

/** A word for a POSIX shell. */
function quoted(word: string): string {
  return /^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** The commands that repeat a scenario. They have the choices that its file cannot hold. */
function commandsFor({ frames = 0 }: Scenario): string[] {
  const words = [...(pack.value?.arguments ?? []), '--scenario', fileName('scenario.json')];
  if (subject.value?.clip !== undefined) words.push(`--animation=${subject.value.clip}`);
  if (subject.value?.firstPerson) words.push('--first-person');
  const limit = frames > MAX_RENDERED_FRAMES ? ['--frames', String(MAX_RENDERED_FRAMES)] : [];
  const commands = [
    ['play', ...words],
    ['render', ...words, ...limit, '-o', fileName('gif')],
  ];
  return commands.map((command) => ['blockrig', ...command].map(quoted).join(' '));
}

export function ShareButtons(): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const saved = useSignal<Scenario>();
  const saveScenario = async (): Promise<void> => {
    saved.value = await (await engine).scenario();
    download(fileName('scenario.json'), new Blob([JSON.stringify(saved.value, undefined, 2), '\n']));
    dialog.current?.showModal();
  };
  return (
    <>
      <button
        type="button"
        title="Save the session as a scenario"
        disabled={!subject.value}
        onClick={() => void saveScenario().catch(reportFault)}
      >
        <Download size={16} />
        <span class="wide-only">Save scenario</span>
      </button>
      <button
        type="button"
        title="Save the view as a PNG"
        disabled={!subject.value || !stage.value}
        onClick={() => void savePicture().catch(reportFault)}
      >
        <Camera size={16} />
        <span class="wide-only">Save PNG</span>
      </button>
      <dialog ref={dialog} aria-labelledby="saved-title">
        <div class="title-row">
          <h2 id="saved-title">Saved {fileName('scenario.json')}</h2>
          <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
        </div>
        <p>
          It holds this session’s {formatTime((saved.value?.frames ?? 1) - 1)}. To repeat it, or to make a GIF
          of it:
        </p>
        {saved.value && commandsFor(saved.value).map((command) => <pre key={command}>{command}</pre>)}
        {pack.value?.argumentNote && (
          <p class="aside">
            <WithCode text={pack.value.argumentNote} />
          </p>
        )}
      </dialog>
    </>
  );
}
