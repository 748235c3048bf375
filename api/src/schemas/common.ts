import { z } from 'zod';

const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** A JSON object that is passed on as it came, so that every key survives, `__proto__` included. */
export const opaqueObject = <T>(description: string) =>
  z
    .custom<T>(isObject, 'Expected an object')
    .meta({ type: 'object', additionalProperties: true, description });

export const jsonObject = opaqueObject<Record<string, unknown>>('Any fields');
export const id = z.string().min(1).max(200);
export const label = z.string().trim().min(1).max(200);
export const note = z.string().max(4000);
export const time = z.iso.datetime();
export const count = z.int().min(0);
export const httpUrl = z.url({ protocol: /^https?$/ }).max(2000);
export const ok = z.object({ ok: z.literal(true) });

/** Any text that a URL can carry as one segment. */
export const workflowName = z
  .string()
  .min(1)
  .max(200)
  .refine(
    (name) => !/^\.\.?$|\p{Cc}|\p{Cs}/u.test(name),
    'A name cannot be "." or "..", or hold control characters',
  );

export const byId = z.object({ id });
export const byName = z.object({ name: workflowName });

export const paging = z.object({
  cursor: id.optional().describe('The `next` of the page before'),
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
});
export const listPage = <T extends z.ZodType>(item: T) =>
  z.object({ items: z.array(item), next: z.string().nullable() });
export interface ListPage<T> {
  items: T[];
  next: string | null;
}

export const flag = z.stringbool();

export const errorBody = z.object({
  error: z.object({ code: z.string(), message: z.string(), details: z.unknown().optional() }),
});
export type ErrorBody = z.infer<typeof errorBody>;
