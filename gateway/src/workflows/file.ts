import { readWorkflows, type Definition } from '@statewright/engine/internal';
import { badRequest, HttpError } from '../errors.ts';

/** The one definition in a workflow file's text. JSON.parse would let a repeated key drop a rule unseen. */
export function parseDefinition(text: string): Definition {
  const { workflows, findings } = readWorkflows(text);
  const error = findings.find(({ severity }) => severity === 'error');
  if (error) {
    const message = `The definition cannot be read, at line ${error.line}: ${error.message} ${error.hint}`;
    throw new HttpError(400, 'bad_file', message, findings);
  }
  if (workflows.length > 1)
    throw badRequest(`This holds ${workflows.length} workflows. Send them one at a time.`);
  const definition = workflows[0]?.definition;
  if (typeof definition !== 'object' || !definition || Array.isArray(definition)) {
    throw badRequest('Expected an object, with "initial" and "states".');
  }
  return definition as Definition;
}
