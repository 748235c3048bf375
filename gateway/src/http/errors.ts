import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Logger } from 'pino';
import { HttpError } from '../errors.ts';
import { TooManyRequests } from './rate-limit.ts';

/** Anything thrown, as something that can be shown. What was not foreseen goes to the log instead. */
export function toHttpError(error: unknown, log: Pick<Logger, 'error'>): HttpError {
  if (error instanceof HttpError) {
    if (error.status >= 500) log.error({ cause: error.cause }, error.message);
    return error;
  }
  log.error(error);
  return new HttpError(500, 'internal', 'The gateway failed to handle this. Its log has the cause.');
}

/** Fastify's own refusals, such as a body that is too large. */
function fromFastifyError(error: unknown, { routeOptions }: FastifyRequest): HttpError | undefined {
  const { statusCode = 500, message = '' } = error as { statusCode?: number; message?: string };
  if (statusCode !== 413)
    return statusCode < 500 ? new HttpError(statusCode, 'bad_request', message) : undefined;
  return new HttpError(
    413,
    'too_large',
    `The body is over the limit of ${routeOptions.bodyLimit / 1024 / 1024} MiB.`,
  );
}

const QUIET_MS = 1000;

/** A connection closed on unread bytes is reset, and the sender then never sees why it was refused. */
function discardBody({ raw }: FastifyRequest): Promise<void> {
  return new Promise((resolve) => {
    if (raw.readableEnded) return resolve();
    const quiet = setTimeout(resolve, QUIET_MS).unref();
    raw.on('data', () => quiet.refresh()).on('end', resolve);
  });
}

export async function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply): Promise<void> {
  const { status, code, message, details } =
    fromFastifyError(error, request) ?? toHttpError(error, request.log);
  if (status === 413) await discardBody(request);
  if (error instanceof TooManyRequests) reply.header('retry-after', error.seconds);
  if (status === 401) reply.header('www-authenticate', 'Bearer');
  await reply.code(status).type('application/json').send({ error: { code, message, details } });
}
