// What the page shows.

import { signal } from '@preact/signals';
import type { Diagnostic } from 'blockrig';

import type { PackInfo } from '../../engine/engine.js';
import type { Details, SubjectInfo } from '../../engine/subject.js';
import type { Supplied } from '../../engine/supplied.js';

export interface Failure {
  title: string;
  errors: Diagnostic[];
  /** Whether it is a save that can be shown all the same. */
  canShowSave?: boolean;
}

export type Marker = 'bones' | 'locators' | 'hitBoxes';

export const pack = signal<PackInfo>();
export const subject = signal<SubjectInfo>();
export const details = signal<Details>();
export const supplied = signal<Supplied>({});
export const failure = signal<Failure>();
export const progress = signal<{ label: string; fraction?: number }>();
/** Whether saves on disk reach the page. A pack that was dropped has no server to lose. */
export const connection = signal<'none' | 'live' | 'lost'>('none');

export const checkerFindings = signal<Diagnostic[]>([]);
export const subjectFindings = signal<Diagnostic[]>([]);

export const isPlaying = signal(!matchMedia('(prefers-reduced-motion: reduce)').matches);
export const speed = signal(1);
export const frame = signal(0);
export const lastFrame = signal(0);
export const watch = signal('');
export const markers = signal<Record<Marker, boolean>>({ bones: false, locators: false, hitBoxes: false });

/** It counts the commands that change what is played, so that an answer from before one can be told. */
export const revision = signal(0);
/** It counts the requests to aim the camera at the entity. */
export const cameraResets = signal(0);
