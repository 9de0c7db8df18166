import { FileUp, FolderOpen, Moon, PanelLeft, Sun } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';

import { IconButton } from '../controls/icon-button.js';
import { openChosenFiles } from '../open-files.js';
import { connection, pack } from '../state/signals.js';
import { theme } from '../state/theme.js';
import { ShareButtons } from './share.js';

export function Header({ onToggleList }: { onToggleList: () => void }): VNode {
  const isDark = theme.value === 'dark';
  return (
    <header>
      <IconButton
        class="list-toggle"
        icon={PanelLeft}
        label="Show or hide the entities"
        onClick={onToggleList}
      />
      <img src="icon.svg" alt="" width="20" height="20" />
      <h1>blockrig</h1>
      <span class="pack-name">{pack.value?.name}</span>
      {connection.value !== 'none' && (
        <span class={`connection ${connection.value}`}>
          {connection.value === 'live' ? 'Reloads on save' : 'The server has stopped'}
        </span>
      )}
      <span class="spacer" />
      <OpenButton kind="folder" />
      <OpenButton kind="file" />
      <span class="divider" />
      <ShareButtons />
      <span class="divider" />
      <IconButton
        icon={isDark ? Sun : Moon}
        label={isDark ? 'Light theme' : 'Dark theme'}
        onClick={() => (theme.value = isDark ? 'light' : 'dark')}
      />
    </header>
  );
}

function OpenButton({ kind }: { kind: 'folder' | 'file' }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const Icon = kind === 'folder' ? FolderOpen : FileUp;
  const choose = (): void => {
    if (!input.current) return;
    // An empty value lets the same file be chosen twice.
    Object.assign(input.current, { value: '', webkitdirectory: kind === 'folder' }).click();
  };
  return (
    <>
      <button
        type="button"
        title={kind === 'folder' ? 'Open a pack’s folder' : 'Open an archive or a .bbmodel'}
        onClick={choose}
      >
        <Icon size={16} />
        <span class="wide-only">Open {kind}</span>
      </button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={(event) => openChosenFiles(event.currentTarget.files)}
      />
    </>
  );
}
