import type { Definition } from '../language/schema.ts';
import bugfix from './bugfix.json' with { type: 'json' };
import codeReview from './code-review.json' with { type: 'json' };
import everyday from './everyday.json' with { type: 'json' };
import feature from './feature.json' with { type: 'json' };
import fillGaps from './fill-gaps.json' with { type: 'json' };
import homework from './homework.json' with { type: 'json' };
import release from './release.json' with { type: 'json' };
import research from './research.json' with { type: 'json' };
import returnsDesk from './returns-desk.json' with { type: 'json' };
import skillToWorkflow from './skill-to-workflow.json' with { type: 'json' };
import story from './story.json' with { type: 'json' };
import tdd from './tdd.json' with { type: 'json' };
import writeProgram from './write-program.json' with { type: 'json' };

/** The workflows that ship with the product, by name. Each has a simulate script beside it, which the tests run. */
export const TEMPLATES = {
  bugfix,
  everyday,
  tdd,
  feature,
  'code-review': codeReview,
  research,
  release,
  'returns-desk': returnsDesk,
  homework,
  'skill-to-workflow': skillToWorkflow,
  'write-program': writeProgram,
  'fill-gaps': fillGaps,
  story,
} as Record<string, unknown> as Record<string, Definition>;
