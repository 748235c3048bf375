import { MAIN_ACTOR } from '@statewright/engine/internal';
import { forbidden, type HttpError } from '../errors.ts';

/**
 * What the `_session` argument names: a host's session, or a run that a runner drives. It is no credential,
 * since whatever it names is checked against the key that sends it.
 */
export interface SessionRef {
  kind: 'session' | 'run';
  id: string;
  actor: string;
}

const STAMP_FORMAT = /^([sr])\.([a-z0-9]{1,100})\.([\w-]{1,1200})$/;

export const unknownStampError = (): HttpError =>
  forbidden('The _session argument is not one that this key was given. Leave it out: the hook adds it.');

export const encodeStamp = (kind: SessionRef['kind'], id: string, actor = MAIN_ACTOR): string =>
  `${kind[0]}.${id}.${Buffer.from(actor).toString('base64url')}`;

export function decodeStamp(value: unknown): SessionRef {
  const [, kind, id, actor] = (typeof value === 'string' && STAMP_FORMAT.exec(value)) || [];
  if (!id || !actor) throw unknownStampError();
  return { kind: kind === 's' ? 'session' : 'run', id, actor: Buffer.from(actor, 'base64url').toString() };
}
