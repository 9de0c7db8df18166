import { type Remote, wrap } from 'comlink';

import type { Engine } from '../../engine/engine.js';
import type { Entry } from '../../engine/worker.js';

async function start(): Promise<Remote<Engine>> {
  const worker = new Worker(new URL('../../engine/worker.ts', import.meta.url), { type: 'module' });
  const failure = new Promise<never>((_, reject) => {
    worker.addEventListener('error', () => reject(new Error('the viewer’s worker cannot be started')));
  });
  return Promise.race([wrap<Entry>(worker).start(), failure]);
}

/** The engine in its worker. It takes calls in the order in which they are made. */
export const engine: Promise<Remote<Engine>> = start();
