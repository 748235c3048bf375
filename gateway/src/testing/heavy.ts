/** Just under the limit, and the slowest kind to judge: 65,000 commands of one letter. */
export const LONG_COMMAND = 'a;'.repeat(65_000);

/** A valid workflow of 1,000 states and about 759 kB. */
export function buildLargeYaml() {
  const states = Array.from({ length: 999 }, (_, index) => {
    const commands = Array.from({ length: 27 }, (_, at) => `      - make job-${index}-${at}\n`).join('');
    const next = index === 998 ? 'end' : `s${index + 1}`;
    return `  s${index}:\n    allowed_tools: [Read, Bash]\n    allowed_commands:\n${commands}    on:\n      NEXT: ${next}\n`;
  });
  return `initial: s0\nstates:\n${states.join('')}  end:\n    type: final\n`;
}
