const ECHO = /\becho +([^;&|\n$]*)\$(?:\?|\{PIPESTATUS\[0\]\})([^;&|\n$]*)(?=$|[;&\n])/g;

/** The exit status that a line such as `npm test; echo "exit: $?"` printed. The engine decides whose status it is. */
export function readPrintedStatus(output: string, command: string): number | undefined {
  const line = command.trimEnd();
  const echo = [...line.matchAll(ECHO)].at(-1);
  if (!echo) return undefined;
  const [before = '', after = ''] = echo.slice(1).map((text) => text.replace(/["']/g, '').trim());
  // A host may put standard error after standard output, so the line need not be the last.
  const printed = output
    .split('\n')
    .map((text) => text.trim())
    .filter((text) => text.startsWith(before) && text.endsWith(after))
    .map((text) => text.slice(before.length, text.length - after.length).trim())
    .filter((text) => /^\d{1,3}$/.test(text));
  // What a later command prints may look the same.
  const isCertain = echo.index + echo[0].length === line.length || new Set(printed).size === 1;
  return isCertain && printed.length > 0 ? Number(printed.at(-1)) : undefined;
}
