export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * The median milliseconds of each contender. They take turns, so that whatever else the machine does
 * slows them alike, and the first tenth of the rounds only warms them up.
 */
export async function race(rounds, contenders) {
  const times = contenders.map(() => []);
  for (let round = -Math.ceil(rounds / 10); round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const took = await timed(contender);
      if (round >= 0) times[index].push(took);
    }
  }
  return times.map(median);
}

export const atMost = (limit, ratio) => ({
  figure: `${ratio.toFixed(2)}×`,
  target: `≤ ${limit}×`,
  holds: ratio <= limit,
});
export const atLeast = (limit, ratio) => ({
  figure: `${ratio.toFixed(2)}×`,
  target: `≥ ${limit}×`,
  holds: ratio >= limit,
});

export const ms = (value) => (value < 0.5 ? `${(value * 1000).toFixed(2)} µs` : `${value.toFixed(2)} ms`);
