import { join } from 'node:path';

import type { HttpBindings } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { streamSSE } from 'hono/streaming';

import { CHANGES, FILES, LISTING, MAX_PACK_BYTES, MAX_PATHS_PER_REQUEST } from '../protocol.js';
import type { PackOnDisk } from './pack-on-disk.js';

const OWN_NAMES = ['127.0.0.1', 'localhost'];

/** Serves the page, and the files of the packs. */
export function makeApp(
  packs: readonly PackOnDisk[],
  changes: EventTarget,
): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();

  // Another site could point a name of its own at this address, or have the browser post to it.
  app.use(async (context, next) => {
    const port = context.env.incoming.socket.localPort;
    const hosts = OWN_NAMES.map((name) => new URL(`http://${name}:${port}`).host);
    const { host = '', origin } = context.env.incoming.headers;
    const isOwn = hosts.includes(host.toLowerCase()) && (origin === undefined || origin === `http://${host}`);
    return isOwn ? next() : context.text('This server answers only to its own address.\n', 403);
  });
  // With no referrer at all, some browsers would hide the origin of the page's own requests too.
  app.use(secureHeaders({ referrerPolicy: 'same-origin', strictTransportSecurity: false }));

  app.get(`/${LISTING}`, async (context) => {
    context.header('Cache-Control', 'no-store');
    return context.json(await Promise.all(packs.map((pack) => pack.list())));
  });

  app.post(`/${FILES}:pack`, bodyLimit({ maxSize: 2 ** 21 }), async (context) => {
    const pack = packs[Number(context.req.param('pack'))];
    if (!pack) return context.notFound();
    const paths: unknown = await context.req.json().catch(() => undefined);
    if (!isPathList(paths))
      return context.text(`Post a list of at most ${MAX_PATHS_PER_REQUEST} paths.\n`, 400);
    const form = new FormData();
    let room = MAX_PACK_BYTES;
    for (const [position, path] of paths.entries()) {
      const file = await pack.read(path, room);
      room -= typeof file === 'string' ? 0 : file.size;
      form.append(String(position), file);
    }
    return new Response(form);
  });

  app.get(`/${CHANGES}`, (context) =>
    streamSSE(context, async (stream) => {
      const tell = (): void => void stream.writeSSE({ data: 'change' });
      changes.addEventListener('change', tell);
      await stream.write(': watching\n\n');
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      changes.removeEventListener('change', tell);
    }),
  );

  app.use(serveStatic({ root: join(import.meta.dirname, '../page') }));
  return app;
}

function isPathList(value: unknown): value is string[] {
  return (
    Array.isArray(value) &&
    value.length <= MAX_PATHS_PER_REQUEST &&
    value.every((path) => typeof path === 'string')
  );
}
