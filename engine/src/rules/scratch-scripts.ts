import { locatePath } from '../calls/paths.ts';
import { isScratchScriptName } from '../calls/scratch-scripts.ts';
import type { Action } from '../calls/types.ts';
import type { State } from '../language/workflow.ts';
import type { Run } from '../run/run.ts';

/** The project files that this call may write or delete as scratch scripts: the run's own, and new ones of such a name. */
export function listScratchScripts(state: State, run: Run, { edits, place }: Action): readonly string[] {
  if (!state.shellPolicy.allowScripts) return [];
  const known = run.scratchScripts ?? [];
  const absent =
    edits?.filter(({ effect }) => effect === 'create') ??
    place?.project?.absent?.map((path) => locatePath(place, path));
  if (!absent) return known;
  // A file that the agent has deleted is absent too, but writing it again changes the project.
  const isNew = (path: string): boolean =>
    !run.checkouts?.some(({ files }) =>
      files.some((file) => file.path === path && file.status === 'deleted'),
    );
  const added = absent.filter(
    ({ area, path }) => area === 'project' && isScratchScriptName(path) && isNew(path),
  );
  return [...known, ...added.map(({ path }) => path)];
}
