const FINAL_ECHO = /\becho +([^;&|\n$]*)\$(?:\?|\{PIPESTATUS\[0\]\})([^;&|\n$]*)$/;

/** The exit status that a line such as `npm test; echo "exit: $?"` printed. The engine decides whose status it is. */
export function readPrintedStatus(output: string, command: string): number | undefined {
  const echo = FINAL_ECHO.exec(command.trimEnd());
  if (!echo) return undefined;
  const [before = '', after = ''] = echo.slice(1).map((text) => text.replace(/["']/g, '').trim());
  // A host may put standard error after standard output, so the line need not be the last.
  const printed = output
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length).trim())
    .findLast((text) => /^\d{1,3}$/.test(text));
  return printed === undefined ? undefined : Number(printed);
}
