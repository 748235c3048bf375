import { observeTrees } from '../observe.ts';

/** Starts a run in the checkout, and keeps its known trees as the engine would. */
export async function startRun(checkout, runId = 'run') {
  const run = {
    location: { runId, root: checkout.root },
    known: [],
    async observeAll(options = {}) {
      const trees = await observeTrees(checkout.context, { ...run.location, known: run.known, ...options });
      for (const { root, id, changes } of trees.filter(({ problem }) => !problem)) {
        const start = changes?.since ?? id;
        const known = run.known.find((tree) => tree.root === root);
        if (known) known.latest = id;
        else run.known.push({ root, start, testsWritten: start, latest: id });
      }
      return trees;
    },
    observe: async (options = {}) => (await run.observeAll(options))[0],
    /** Runs a script as the agent's command, or as one of its checks. */
    run(script) {
      checkout.sh(script);
      return run.observe();
    },
    check(script, except = []) {
      checkout.sh(script);
      return run.observe({ afterCheck: { except } });
    },
    start: '',
  };
  run.start = (await run.observe()).id;
  return run;
}
