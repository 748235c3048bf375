import type { SurfaceChange, SurfaceColumn, SurfaceRow } from '@statewright/engine/internal';

/** The entries of a capability surface that an author may never have written, and what each means. */
const TERMS: [column: SurfaceColumn, entry: string, meaning: string][] = [
  [
    'tools',
    'Read',
    'brings Grep, Glob, LS and LSP with it, and by default Bash for commands that only read.',
  ],
  ['tools', 'Edit', 'brings MultiEdit, NotebookEdit and Patch with it.'],
  ['shell', 'read', 'allows what is known to change nothing, such as git diff.'],
  ['shell', 'run', 'allows builds, tests, commits and unknown programs, unless Commands narrows it.'],
  ['shell', 'edit', 'allows running programs, moving files and installing, unless Commands narrows it.'],
  ['shell', 'any', 'allows even writing, deleting and publishing, unless Commands narrows it.'],
  [
    'settings',
    'locked',
    'means that the agent needs approval to leave the run. An approval step turns it on by default.',
  ],
];

/** The terms that occur in these rows or changes. */
export function findSurfaceTerms(items: (SurfaceRow | SurfaceChange)[]): typeof TERMS {
  const entriesOf = (item: SurfaceRow | SurfaceChange, wanted: SurfaceColumn) =>
    'columns' in item
      ? item.columns.flatMap(({ column, added, removed }) =>
          column === wanted ? [...added, ...removed] : [],
        )
      : item[wanted];
  return TERMS.filter(([column, entry]) => items.some((item) => entriesOf(item, column).includes(entry)));
}
