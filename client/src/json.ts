export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const stripBom = (text: string): string =>
  text.startsWith('\uFEFF') ? text.replace(/^\uFEFF+/, '') : text;

export const errorMessage = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
