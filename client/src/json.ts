export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const stripBom = (text: string): string => text.replace(/^\uFEFF+/, '');

export const errorMessage = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
