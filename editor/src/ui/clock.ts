import { createSubscriber } from 'svelte/reactivity';

const subscribe = createSubscriber((update) => {
  const timer = setInterval(update, 10_000);
  return () => clearInterval(timer);
});

/** The time, such that what shows it is kept fresh. */
export function getReactiveTime(): number {
  subscribe();
  return Date.now();
}
