import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { toCsv } from './csv.mjs';

const SNAPSHOT = new URL('__snapshots__/export.csv', import.meta.url);

test('the export matches its snapshot', () => {
  const csv = toCsv([
    ['item', 'size'],
    ['Nail, steel', '2"'],
  ]);
  if (process.env.UPDATE_SNAPSHOT) writeFileSync(SNAPSHOT, csv);
  assert.equal(csv, readFileSync(SNAPSHOT, 'utf8'), 'Run with UPDATE_SNAPSHOT=1 to accept the new output.');
});
