import type { z } from 'zod';
import type { Role } from '../roles.ts';

export interface Route {
  /** Its name in a generated client, which must therefore never change. */
  operationId: string;
  summary: string;
  access: 'public' | readonly Role[];
  params?: z.ZodObject;
  query?: z.ZodObject;
  /** Optional headers, each with its description. The handler reads them itself. */
  headers?: Record<string, string>;
  body?: z.ZodType;
  /** It takes JSON that the handler checks itself. */
  uncheckedBody?: true;
  /** The body is read as a workflow file is: it may have comments or a wrapper, or be YAML. */
  workflowFile?: true;
  /** A schema for JSON; otherwise bytes, server-sent events or plain text. */
  response: z.ZodType | 'file' | 'stream' | 'text';
  /** Bytes of body, where the usual limit is too small. */
  bodyLimit?: number;
}

/** Keyed by method and path. */
export type RouteTable = Record<`${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`, Route>;

export const ADMINS = ['admin'] as const;
export const PEOPLE = ['member', 'admin'] as const;
export const AUTHORS = ['agent', 'ci', ...PEOPLE] as const;
/** Who may read every run, and publish workflows. */
export const PEOPLE_AND_CI = ['ci', ...PEOPLE] as const;
export const REVIEWERS = ['approver', ...PEOPLE] as const;
export const RUN_DRIVERS = ['agent', 'runner'] as const;

export const MIB = 1024 * 1024;
