import type { StreamEvent } from '@statewright/api';
import { PassThrough } from 'node:stream';
import type { Handlers } from '../http/handlers.ts';
import type { Services } from '../services.ts';
import { ChangeFeed } from './changes.ts';

const HEARTBEAT_MS = 15_000;
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

/** Whoever follows one run gets only its events, and only they get log entries. */
function filterEvent(event: StreamEvent, runId: string | undefined): StreamEvent | undefined {
  if (event.type === 'reset') return event;
  if (runId === undefined) return event.type === 'run' ? { type: 'run', run: event.run } : event;
  const about = event.type === 'run' ? event.run.id : event.type === 'approval' && event.approval.run_id;
  return about === runId ? event : undefined;
}

export function createStreamHandlers({ bus, credentials }: Services) {
  const changes = new ChangeFeed();
  bus.listen((event) => changes.publish(event));

  return {
    'GET /api/stream': ({ query, request, reply, signal }) => {
      const token = request.headers.authorization?.replace(/^\S+ +/, '') ?? '';
      const body = new PassThrough();
      let sending = Promise.resolve();

      // The credential is checked for each event, so that a revoked one hears nothing more.
      function send(text: string): void {
        sending = sending.then(async () => {
          if (!body.writable) return;
          if (!(await credentials.identify(token).catch(() => undefined))) body.end();
          else if (body.writableLength > MAX_UNSENT_BYTES) reply.raw.destroy();
          else if (body.writable) body.write(text);
        });
      }

      send(':\n\n');
      const heartbeat = setInterval(send, HEARTBEAT_MS, ':\n\n');
      const unfollow = changes.follow(request.headers['last-event-id']?.toString(), ({ id, event }) => {
        const view = filterEvent(event, query.run_id);
        if (view) send(`id: ${id}\ndata: ${JSON.stringify(view)}\n\n`);
      });
      const end = () => {
        clearInterval(heartbeat);
        unfollow();
        body.end();
      };
      const ended = signal();
      if (ended.aborted) end();
      else ended.addEventListener('abort', end);
      return reply.type('text/event-stream').header('x-accel-buffering', 'no').send(body);
    },
  } satisfies Partial<Handlers>;
}
