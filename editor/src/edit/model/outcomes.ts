import { buildDiagram } from '../../canvas/diagram.ts';
import { setAtPath } from '../../canvas/json.ts';

/**
 * A final state with no `outcome` gets one from its name and its events' names. Where a rename has changed that,
 * this writes down the outcome that the state had.
 */
export function keepOutcomes(before: unknown, renamed: unknown): unknown {
  const earlier = buildDiagram(before).cards;
  const { cards } = buildDiagram(renamed);
  const oldSelf = earlier.find((old) => !cards.some(({ name }) => name === old.name));
  return cards.reduce((next, { name, kind }) => {
    const was = (earlier.find((old) => old.name === name) ?? oldSelf)?.kind;
    return was === kind ? next : setAtPath(next, ['states', name, 'outcome'], was);
  }, renamed);
}
