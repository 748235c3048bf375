import { MAIN_ACTOR } from '@statewright/engine/internal';
import { forbidden, type Problem } from '../errors.ts';

/**
 * What the `_session` argument names: a host's session, or a run that a runner drives. It is no credential,
 * since whatever it names is checked against the key that sends it.
 */
export interface Stamp {
  kind: 'session' | 'run';
  id: string;
  actor: string;
}

const FORM = /^([sr])\.([a-z0-9]{1,100})\.([\w-]{1,1200})$/;

export const unknownStamp = (): Problem =>
  forbidden('The _session argument is not one that this key was given. Leave it out: the hook adds it.');

export const writeStamp = (kind: Stamp['kind'], id: string, actor = MAIN_ACTOR): string =>
  `${kind[0]}.${id}.${Buffer.from(actor).toString('base64url')}`;

export function readStamp(value: unknown): Stamp {
  const [, kind, id, actor] = (typeof value === 'string' && FORM.exec(value)) || [];
  if (!id || !actor) throw unknownStamp();
  return { kind: kind === 's' ? 'session' : 'run', id, actor: Buffer.from(actor, 'base64url').toString() };
}
