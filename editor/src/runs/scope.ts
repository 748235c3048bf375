import { route } from '../shell/router.svelte.ts';
import { formatDuration } from '../ui/format.ts';

/** The start of a day in the reader's own time zone, or of the day after it. */
function startDay(day: string | undefined, daysLater = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  if (Number.isNaN(date.getTime())) return undefined;
  date.setDate(date.getDate() + daysLater);
  return date.toISOString();
}

/** What `RunScope` has chosen, as the API takes it. */
export const readScope = () => ({
  repository: route.query('repository'),
  owner: route.query('owner'),
  since: startDay(route.query('since')),
  until: startDay(route.query('until'), 1),
});

/** Swedish happens to write a local date as 2026-12-25. */
export const formatDayBefore = (days: number): string =>
  new Date(Date.now() - days * 24 * 3600_000).toLocaleDateString('sv');

export const formatWait = (seconds: number): string => (seconds > 0 ? formatDuration(seconds * 1000) : '0 s');
