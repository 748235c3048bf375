import type { Write } from './table.ts';

const ENTRIES = '/api/collections/entries/records?';
/** For a larger entry, packing costs more in escaping than it saves. */
const MAX_PACKED_CHARACTERS = 16 * 1024;

const isPackable = ({ method, url, body }: Write): boolean =>
  method === 'POST' && url.startsWith(ENTRIES) && String(body?.doc).length <= MAX_PACKED_CHARACTERS;

/**
 * Replaces a batch's new log entries with one write, which a trigger in the store unpacks.
 * Returns undefined if that would save nothing.
 */
export function packEntries(writes: Write[]): Write[] | undefined {
  const entries = writes.filter(isPackable);
  if (entries.length < 2) return undefined;
  const pack: Write = {
    method: 'POST',
    url: '/api/collections/entry_packs/records?fields=id',
    body: { id: 'pack', doc: JSON.stringify(entries.map(({ body }) => body)) },
  };
  return [pack, ...writes.filter((write) => !isPackable(write))];
}
