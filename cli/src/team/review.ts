import type { WorkflowDetail } from '@statewright/api';
import { compile, diffSurface, buildSurface } from '@statewright/engine/internal';
import { formatChange, formatRow } from '../language/surface.ts';
import { printLines, section } from '../terminal/output.ts';

const surfaceOf = ({ definition, children }: WorkflowDetail) => buildSurface(compile(definition, children));

/** Shows what publishing would allow: all of it the first time, and after that what differs. */
export function review(latest: WorkflowDetail, published: WorkflowDetail | null): void {
  const rows = surfaceOf(latest);
  const lines = published
    ? diffSurface(surfaceOf(published), rows).flatMap(formatChange)
    : rows.flatMap(formatRow);
  const warnings = latest.findings.filter(({ severity }) => severity === 'warning');
  printLines([
    ...section(
      published ? `Changes since version ${published.version}` : 'What an agent can do',
      lines.length > 0 ? lines : ['None in what an agent can do.'],
    ),
    ...section(
      'Warnings',
      warnings.map(({ path, message }) => `${path}: ${message}`),
    ),
    '',
  ]);
}
