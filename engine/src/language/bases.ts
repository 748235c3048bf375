import { getOwn } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { TEMPLATES } from '../templates/index.ts';
import { applyExtension, getBaseName } from './extension.ts';
import type { Definition } from './schema.ts';

export type NamedWorkflows = Readonly<Record<string, unknown>>;

/** A workflow that is given takes the place of the template of the same name. */
export const includeTemplates = (workflows?: NamedWorkflows): NamedWorkflows => ({
  ...TEMPLATES,
  ...workflows,
});

export type BaseResolution =
  /** `base` is the whole workflow that is extended, if any is. */
  | { problem?: undefined; base: Definition | undefined }
  /** `names` leads from the first base to the one at fault. */
  | { problem: 'missing' | 'circle' | 'depth'; names: string[] };

/** Follows `extends` from workflow to workflow. `ownName` is the name of the definition itself, to find a circle. */
export function resolveBase(
  definition: unknown,
  workflows: NamedWorkflows,
  ownName?: string,
): BaseResolution {
  const names: string[] = [];
  const bases: unknown[] = [];
  for (let name = getBaseName(definition); name !== undefined; name = getBaseName(bases.at(-1))) {
    const isCircle = name === ownName || names.includes(name);
    names.push(name);
    if (isCircle) return { problem: 'circle', names };
    if (names.length > LIMITS.extendsDepth) return { problem: 'depth', names };
    bases.push(getOwn(workflows, name));
    if (bases.at(-1) === undefined) return { problem: 'missing', names };
  }
  return {
    base: bases.reduceRight<Definition | undefined>((base, next) => applyExtension(next, base), undefined),
  };
}

/** The whole workflow that a validated definition stands for. */
export function resolveDefinition(definition: unknown, workflows?: NamedWorkflows): Definition {
  const resolution = resolveBase(definition, includeTemplates(workflows));
  if (resolution.problem) throw new Error(`The workflow "${resolution.names.at(-1)}" cannot be extended.`);
  return applyExtension(definition, resolution.base);
}
