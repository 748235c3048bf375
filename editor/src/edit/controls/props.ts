import type { JsonPath } from '../../canvas/json.ts';
import type { Control } from '../forms/form.ts';

export interface ControlProps<Type extends Control['type'] = Control['type']> {
  control: Extract<Control, { type: Type }>;
  /** Where the value stands in the definition. */
  path: JsonPath;
  /** It may have any shape: a file can hold anything. */
  value: unknown;
  /** `undefined` removes the value. */
  onchange: (value: unknown) => void;
  label: string;
  id?: string;
  /** An emptied control then leaves an empty value, not none. */
  required?: boolean;
}
