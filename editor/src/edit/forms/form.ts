import type { JsonPath } from '../../canvas/json.ts';

/** Names that a control offers, from the definition or from the gateway. */
export type NameKind =
  | 'states'
  | 'targets'
  | 'finals'
  | 'checks'
  | 'gates'
  | 'fields'
  | 'guardFields'
  | 'tools'
  | 'workflows'
  | 'thinking';

/** Makes the value of a new entry, given the definition that it will join. */
type CreateEntry = (definition: unknown) => unknown;

export type Control =
  | { type: 'text'; multiline?: true; code?: true; suggest?: NameKind }
  | { type: 'number' }
  /** `on` is written when it is ticked; otherwise the key is left out. */
  | { type: 'flag'; on: unknown }
  | { type: 'choice'; options: readonly (readonly [value: unknown, label: string])[]; blank?: string }
  | { type: 'name'; of: NameKind; blank?: string }
  /** Short texts, or with `values` any JSON values. */
  | { type: 'tags'; suggest?: NameKind; placeholder?: string; values?: true; absent?: string }
  | { type: 'tools'; absent?: string }
  | { type: 'value' }
  | { type: 'guard'; inPlace?: true }
  /** `shorthand` is the key whose value may be written alone in the object's place. */
  | { type: 'group'; fields: FormField[]; shorthand?: string }
  | { type: 'map'; of: Control; noun: string; fresh: CreateEntry }
  | { type: 'list'; of: Control; noun: string; fresh: CreateEntry };

export interface FormField {
  /** From the object that the form edits. */
  path: JsonPath;
  label: string;
  control: Control;
  hint?: string;
  required: boolean;
  /** Hides the field while it is empty and would mean nothing. */
  when?: (owner: unknown) => boolean;
}

export interface FormSectionSpec {
  title: string;
  fields: FormField[];
  when?: (owner: unknown) => boolean;
}

interface FieldSchema {
  description?: string;
  safeParse: (value: unknown) => { success: boolean };
}

/** Makes fields for the keys of one of the language's objects, with the hints that its schema gives. */
export function createFieldBuilder<Key extends string>(
  schema: { shape: Record<Key, FieldSchema> },
  ...under: JsonPath
) {
  return (
    key: Key,
    label: string,
    control: Control,
    extra?: Pick<FormField, 'hint' | 'when'>,
  ): FormField => ({
    path: [...under, key],
    label,
    control,
    hint: schema.shape[key].description,
    required: !schema.shape[key].safeParse(undefined).success,
    ...extra,
  });
}

export const TEXT: Control = { type: 'text' };
export const CODE: Control = { type: 'text', code: true };
export const PROSE: Control = { type: 'text', multiline: true };
export const NUMBER: Control = { type: 'number' };
export const FLAG: Control = { type: 'flag', on: true };
export const STATE: Control = { type: 'name', of: 'states' };
export const DATA: Control = { type: 'map', of: { type: 'value' }, noun: 'field', fresh: () => '' };

export const groupControl = (...fields: FormField[]): Control => ({ type: 'group', fields });
export const choiceControl = (values: readonly string[], blank?: string): Control => ({
  type: 'choice',
  options: values.map((value) => [value, value]),
  blank,
});

/** For another spelling of a field, which is shown only where a file already uses it. */
export const ONLY_IF_SET = { when: () => false };
export const NO_HINT = { hint: undefined };
