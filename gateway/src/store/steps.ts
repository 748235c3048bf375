import type { Write } from './table.ts';

const NEW_ENTRY = '/api/collections/entries/records?';
const STORED_RUN = /^\/api\/collections\/runs\/records\/(\w+)\?/;

/** A row as a member of a JSON object. The name holds its columns, so that SQLite reads the long `doc` only once. */
const formatRow = ({ doc, ...columns }: Write['body'] = {}): string =>
  `${JSON.stringify(JSON.stringify(columns))}:${JSON.stringify(doc)}`;

/** The request for the quick route of pocketbase/hooks/writes.pb.js, if the batch only adds entries and rewrites runs. */
export function toStepsRequest(writes: Write[]): { path: string; body: string } | undefined {
  const entries: string[] = [];
  const runs: string[] = [];
  for (const { method, url, body } of writes) {
    const id = method === 'PATCH' ? STORED_RUN.exec(url)?.[1] : undefined;
    if (id) runs.push(formatRow({ id, ...body }));
    else if (method === 'POST' && url.startsWith(NEW_ENTRY)) entries.push(formatRow(body));
    else return undefined;
  }
  const body = `{"entries":{${entries.join()}},"runs":{${runs.join()}}}`;
  return { path: `/api/statewright/steps?runs=${runs.length}`, body };
}
