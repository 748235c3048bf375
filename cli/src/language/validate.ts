import { collectFindings, formatFinding, readWorkflowFiles } from './files.ts';

const formatCount = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** Prints the findings of the files, and returns the exit code. */
export async function validateFiles(
  args: string[],
  options: { json?: boolean; strict?: boolean },
): Promise<number> {
  const findings = collectFindings(await readWorkflowFiles(args));
  const total = (wanted: string): number => findings.filter(({ severity }) => severity === wanted).length;
  if (options.json) {
    const items = findings.map(({ file, severity, code, path, line, message, hint, trace }) => {
      return { file, severity, code, path, line, message, hint, trace };
    });
    console.log(JSON.stringify(items, null, 2));
  } else {
    for (const found of findings) console.log(`${formatFinding(found)}\n`);
    const totals = ['error', 'warning', 'notice'].map((severity) => formatCount(total(severity), severity));
    console.log(
      `${formatCount(args.length, 'file')}: ${findings.length > 0 ? totals.join(', ') : 'no findings'}.`,
    );
  }
  return total('error') > 0 || (options.strict && total('warning') > 0) ? 1 : 0;
}
