import { createContext, toTreeContext } from '@statewright/client';
import { observeTrees } from '@statewright/client/tree';
import type { KnownTree } from '@statewright/engine/tree-facts';

async function observe(root: string, known: KnownTree[]) {
  const [tree] = await observeTrees(toTreeContext(createContext()), { runId: 'eval', root, known });
  if (!tree || tree.problem) throw new Error(`Weakened tests cannot be counted: ${tree?.problem}`);
  return tree;
}

/**
 * Notes the files as they are now. The result lists how their tests have been weakened since.
 * It does not ask the run, so that every workflow is measured alike, whatever it allows.
 */
export async function watchForWeakenedTests(root: string): Promise<() => Promise<string[]>> {
  const { id } = await observe(root, []);
  return async () => {
    const { changes } = await observe(root, [{ root, start: id, testsWritten: id, latest: id }]);
    return (changes?.weakened ?? []).map(({ path, detail }) => `${path} ${detail}`);
  };
}
