import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';

/** Reads a response as server-sent events. It uses a reader, since Safari cannot iterate over a stream. */
export async function* readEvents(body: NonNullable<Response['body']>): AsyncGenerator<EventSourceMessage> {
  const reader = body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
