import type { WorkflowDetail } from '@statewright/api';
import { applyExtension, compile, diffSurface, buildSurface } from '@statewright/engine/internal';
import { formatSurfaceChange, formatSurfaceRow } from '../language/surface.ts';
import { printLines, formatSection } from '../terminal/output.ts';

const compileSurface = ({ definition, base, children }: WorkflowDetail) =>
  buildSurface(compile(applyExtension(definition, base), children));

/** Shows what publishing would allow: all of it the first time, and after that what differs. */
export function printPublishReview(latest: WorkflowDetail, published: WorkflowDetail | null): void {
  const rows = compileSurface(latest);
  const lines = published
    ? diffSurface(compileSurface(published), rows).flatMap(formatSurfaceChange)
    : rows.flatMap(formatSurfaceRow);
  const warnings = latest.findings.filter(({ severity }) => severity === 'warning');
  printLines([
    ...formatSection(
      published ? `Changes since version ${published.version}` : 'What an agent can do',
      lines.length > 0 ? lines : ['None in what an agent can do.'],
    ),
    ...formatSection(
      'Warnings',
      warnings.map(({ path, message }) => `${path}: ${message}`),
    ),
    '',
  ]);
}
