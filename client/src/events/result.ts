import { readFileSync, statSync } from 'node:fs';
import { realPath } from '../real-path.ts';
import type { Session } from '../sessions/session.ts';
import { countFilesAsTests } from '../test-results/lost-child-output.ts';
import { observeResult } from '../tree/watched-calls.ts';
import { allowLocally, sendReport } from './answers.ts';
import type { Answer, EventOfType } from './types.ts';

const MAX_CAPTURED_CHARACTERS = 64 * 1024;

const MAX_OUTPUT_FILE_BYTES = 64 * 1024 * 1024;

/** A host shows the model only a part of a long output, which may lack the summary of the tests. */
function readWholeOutput(file: string | undefined): string | undefined {
  try {
    return file && statSync(file).size <= MAX_OUTPUT_FILE_BYTES ? readFileSync(file, 'utf8') : undefined;
  } catch {
    // The part that was shown has to do.
    return undefined;
  }
}

export async function handleResult(session: Session, event: EventOfType<'result'>): Promise<Answer> {
  const { cache, options, context } = session;
  if (cache.governed === false || cache.unjudgedCalls?.includes(event.result.id))
    return allowLocally(session);
  const { output = '', outputFile, losesChildOutput, cwd, ...result } = event.result;
  const observed = await observeResult(session, {
    ...event.result,
    output: readWholeOutput(outputFile) ?? output,
  });
  if (losesChildOutput) observed.tests = countFilesAsTests(observed.tests, output);
  return sendReport(session, {
    event: 'result',
    ...result,
    ...observed,
    cwd: cwd && realPath(cwd, realPath(options.cwd, context.cwd, context.home), context.home),
    output_bytes: Buffer.byteLength(output),
    output: cache.capture ? output.slice(0, MAX_CAPTURED_CHARACTERS) : undefined,
  });
}
