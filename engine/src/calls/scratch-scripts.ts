// Agents reproduce a bug with a throwaway script, and often put it in the project so that its imports work.

const SCRIPT = /^(.*\/)?(?:([\w-]+)(?:\.test|\.spec)?\.(?:py|[cm]?[jt]s|rb|php|sh)|(\w+)_test\.go)$/;
const REPRODUCES = /^repro(?:duc(?:e|er|tion))?\d*$/;
const PROBES =
  /^(?:test|debug|scratch|te?mp|probe|check|verify|issue|bug|demo|example|try|inspect|investigate|trace|analy[sz]e|explore)\d*$/;

/** Whether a path in the project is named like such a script: `repro.py` in any folder, or `debug_add.py` at the top. */
export function isScratchScriptName(path: string): boolean {
  const [, folder, name, goTest] = SCRIPT.exec(path) ?? [];
  const words = (name ?? goTest ?? '').split(/[_-]/);
  // A Go test has to lie in the package that it probes.
  return words.some((word) => REPRODUCES.test(word) || ((!folder || !!goTest) && PROBES.test(word)));
}
