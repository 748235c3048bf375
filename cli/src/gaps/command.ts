import { REDACTED } from '@statewright/api/log';
import { ifPresent, writeText } from '@statewright/client';
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { fillGap, findGaps, type Gap } from './gaps.ts';

/** Apart from 1 and 2, so that no failure reads as "all gaps are filled". */
const NO_GAP_EXIT_CODE = 3;
const MAX_FILE_BYTES = 5 * 1024 * 1024;
const SURROUNDING_CHARACTERS = 1500;

/** With its BOM and line ends, so that writing it back gives the same bytes. */
function readDocument(file: string): string {
  const stats = ifPresent(() => statSync(file));
  if (!stats?.isFile()) throw new Error(`There is no file "${file}".`);
  if (stats.size > MAX_FILE_BYTES) throw new Error(`${file} is over the limit of 5 MiB.`);
  const bytes = readFileSync(file);
  if (bytes.includes(0) || !isUtf8(bytes))
    throw new Error(`${file} is not UTF-8 text. Save it as plain text in UTF-8.`);
  return bytes.toString();
}

function reportNoGap(file: string): number {
  console.log(
    `No gap is left in ${file}. A gap is a line or a comment that starts with "AI:", or "[AI: …]" within a line.`,
  );
  return NO_GAP_EXIT_CODE;
}

function describeGap(text: string, { start, end }: Gap): string {
  const before = text.slice(Math.max(0, start - SURROUNDING_CHARACTERS), start);
  const after = text.slice(end, end + SURROUNDING_CHARACTERS);
  return `${before}<gap>${text.slice(start, end)}</gap>${after}`
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
}

/** Gives the exit status. */
export function showNextGap(file: string): number {
  const text = readDocument(file);
  const [gap] = findGaps(text);
  if (!gap) return reportNoGap(file);
  console.log(describeGap(text, gap));
  return 0;
}

/** Gives the exit status. */
export function fillNextGap(file: string, filling: string): number {
  const text = readDocument(file);
  const [gap, ...others] = findGaps(text);
  if (!gap) return reportNoGap(file);
  if (filling.trim() === '') throw new Error('The text is empty, so the gap was left as it is.');
  // A gateway masks what looks like a secret before this command gets it.
  if (filling.includes(REDACTED) && !text.includes(REDACTED))
    throw new Error(
      'The text held what looks like a secret, so nothing was changed. Name a variable instead, such as $DB_PASSWORD.',
    );
  const filled = fillGap(text, gap, filling.replace(/^\s*<gap>|<\/gap>\s*$/g, ''));
  // Otherwise a filling could mark the person's own text as a gap, which the next call would replace.
  const measure = (whole: string, gaps: Gap[]): string =>
    gaps.map(({ start, end }) => `${whole.length - start}:${end - start}`).join();
  if (measure(filled, findGaps(filled)) !== measure(text, others))
    throw new Error(
      'The text would add, hide or move a gap, so nothing was changed. Write it without "AI:".',
    );
  writeText(file, filled);
  console.log(`Filled a gap in ${file}. Gaps left: ${others.length}.`);
  return 0;
}
