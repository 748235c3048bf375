// Compares each observation of a checkout with the one before it, and decides whose the difference is.
import { needsObservedChecks } from '../language/compile.ts';
import { bindRootFrame, type StepDraft } from '../run/draft.ts';
import { getPosition, getState, listActiveFrames, type BoundFrame } from '../run/position.ts';
import { isFinished, type OpenCall, type Run } from '../run/run.ts';
import { voidApproval } from '../run/status.ts';
import { addToTally } from '../run/tally.ts';
import { formatList, truncate } from '../text.ts';
import {
  listAgentFiles,
  type ChangeAuthor,
  type Checkout,
  type TrackedFile,
  type Violation,
} from './checkout.ts';
import { describeNewWeakenings, describeViolations } from './concerns.ts';
import {
  MAX_CHANGED_FILES,
  MAX_CHECKOUTS,
  type ChangedFile,
  type TreeChanges,
  type TreeObservation,
} from './facts.ts';
import { recordStateEntry } from './states.ts';
import { checkCallChanges, type CallChange } from './violations.ts';

const MAX_PATHS_IN_EVENT = 20;

/** A file in two observations in a row. Where it is absent, it is as at the run's start. */
interface FileDifference {
  path: string;
  before?: TrackedFile;
  after?: ChangedFile;
  /** The agent's call that was running. */
  call?: OpenCall;
}

/** An edit tool changes only the files that it names. A command may have changed any. */
function findResponsibleCall(calls: readonly OpenCall[], path: string, ended?: string): OpenCall | undefined {
  const edit = calls.find(({ watch, files }) => watch?.mayChange === 'named' && files?.includes(path));
  const commands = calls.filter(({ watch }) => watch && watch.mayChange !== 'named');
  return edit ?? commands.find(({ id }) => id === ended) ?? commands.at(-1);
}

function listDifferences(previous: readonly TrackedFile[], current: ChangedFile[]): FileDifference[] {
  const before = new Map(previous.map((file) => [file.path, file]));
  const after = new Map(current.map((file) => [file.path, file]));
  return [...new Set([...after.keys(), ...before.keys()])]
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
    .filter((file) => file.before?.version !== file.after?.version);
}

function trackFiles(
  { edited, scratchScripts }: Run,
  checkout: Checkout,
  files: ChangedFile[],
  differences: FileDifference[],
): TrackedFile[] {
  const known = new Map(checkout.files.map((file) => [file.path, file]));
  const authors = new Map(differences.map(({ path, call }) => [path, call ? 'agent' : 'other'] as const));
  return files.map(({ recent, ...file }) => {
    const [earlier, author] = [known.get(file.path), authors.get(file.path)];
    if (!author && earlier) return earlier;
    // Someone may take the agent's change away and bring it back, as `git stash` does.
    const before = earlier?.by ?? (edited.includes(file.path) ? 'agent' : author);
    const isScratch = file.status === 'added' && !file.role && !!scratchScripts?.includes(file.path);
    return {
      ...file,
      by: author && before === author ? author : 'both',
      ...(isScratch && { scratch: true }),
    };
  });
}

/** The frame of the state that allowed a call or, once that was left, the one where its actor is now. */
function findCallFrame(draft: StepDraft, { visit, actor }: OpenCall): BoundFrame {
  const frames = listActiveFrames(bindRootFrame(draft));
  return (
    frames.find(({ frame }) => frame.counters.visit === visit) ?? getPosition(draft.root, draft.run, actor)
  );
}

function toCallChange({ before, after }: FileDifference): CallChange[] {
  if (!after) return [];
  return [{ file: after, isNew: after.status === 'added' && !before, lines: after.recent ?? after }];
}

function judgeCommandChanges(
  draft: StepDraft,
  checkout: Checkout,
  call: OpenCall,
  differences: FileDifference[],
): Violation[] {
  const { workflow, frame } = findCallFrame(draft, call);
  const { broken, newlyCounted } = checkCallChanges(
    getState(workflow, frame.state),
    call,
    checkout.root,
    differences.flatMap(toCallChange),
    frame.counters.files.map(([path]) => path),
  );
  frame.counters = { ...frame.counters, files: addToTally(frame.counters.files, newlyCounted) };
  return broken.map((rule) => {
    const version = differences.find(({ path }) => path === rule.path)?.before?.version;
    return { ...rule, ...(version !== undefined && { version }), restore: checkout.id };
  });
}

/** A violation stands until its file is again what it was before, or what it was at the start. */
function updateViolations(draft: StepDraft, checkout: Checkout, differences: FileDifference[]): Violation[] {
  const isUndone = ({ path, version }: Violation): boolean =>
    differences.some((file) => file.path === path && (!file.after || file.after.version === version));
  const isScratchScript = ({ path, after }: FileDifference): boolean =>
    after?.status === 'added' && !!draft.run.scratchScripts?.includes(path);
  const fresh = differences.filter(({ path }) => !checkout.violations.some((one) => one.path === path));
  const found = [...new Set(fresh.map(({ call }) => call))].flatMap((call) => {
    // An edit tool was judged in full before it ran.
    if (!call || call.watch?.exempt || call.watch?.mayChange === 'named') return [];
    const own = fresh.filter((file) => file.call === call && !isScratchScript(file));
    return judgeCommandChanges(draft, checkout, call, own);
  });
  if (found.length > 0) {
    draft.notes.push(
      `${describeViolations(found)} Run \`statewright undo\` to put that back. Until then, moving on needs a person's approval.`,
    );
    const rules = [...new Set(found.map(({ rule }) => rule))];
    const paths = found.slice(0, MAX_PATHS_IN_EVENT).map(({ path }) => path);
    draft.events.push({ type: 'rules_broken', rules, paths, count: found.length });
  }
  return [...checkout.violations.filter((one) => !isUndone(one)), ...found].slice(0, MAX_CHANGED_FILES);
}

/** A file that is back as it was no longer counts toward `max_files_per_state`. */
function releaseRestoredFiles(draft: StepDraft, differences: FileDifference[]): void {
  const restored = new Set(differences.filter(({ after }) => !after).map(({ path }) => path));
  if (restored.size === 0) return;
  for (const { frame } of listActiveFrames(bindRootFrame(draft)))
    frame.counters = {
      ...frame.counters,
      files: frame.counters.files.filter(([path]) => !restored.has(path)),
    };
}

function reportDifferences(draft: StepDraft, root: string, by: ChangeAuthor, paths: string[]): void {
  if (paths.length === 0) return;
  const shown = paths.slice(0, MAX_PATHS_IN_EVENT);
  draft.events.push({ type: 'files_changed', root, by, paths: shown, count: paths.length });
  if (by === 'agent') return;
  const names = formatList(
    paths.map((path) => truncate(path)),
    'and',
    5,
  );
  draft.notes.push(`Between your calls, someone else changed ${names}. That does not count against you.`);
}

function applyChanges(
  draft: StepDraft,
  checkout: Checkout,
  id: string,
  { files, omitted, weakened }: TreeChanges,
  ended?: string,
): Checkout {
  const { root, run } = draft;
  const differences = listDifferences(checkout.files, files);
  for (const file of differences) file.call = findResponsibleCall(run.calls, file.path, ended);
  const listPaths = (isAgent: boolean): string[] =>
    differences.filter(({ call }) => !!call === isAgent).map(({ path }) => path);
  const agentPaths = listPaths(true);
  reportDifferences(draft, checkout.root, 'agent', agentPaths);
  reportDifferences(draft, checkout.root, 'other', listPaths(false));
  releaseRestoredFiles(draft, differences);
  draft.changedByAgent.push(...agentPaths);
  draft.notes.push(...describeNewWeakenings(root, run, checkout.weakened, weakened));

  const { omitted: _, ...kept } = checkout;
  const updated: Checkout = {
    ...kept,
    id,
    files: trackFiles(run, checkout, files, differences),
    ...(omitted && { omitted }),
    weakened,
    violations: updateViolations(draft, checkout, differences),
  };
  if (id !== checkout.id) run.changes++;
  // A request that has nothing to do with files, such as a refund, outlives a change in the session's folder.
  const filesMatter = needsObservedChecks(root) || listAgentFiles([checkout, updated]).length > 0;
  if (filesMatter && (id !== checkout.id || weakened.length > checkout.weakened.length)) voidApproval(draft);
  return updated;
}

const createCheckout = (root: string, id: string): Checkout => ({
  root,
  start: id,
  testsWritten: id,
  id,
  files: [],
  weakened: [],
  violations: [],
});

function applyProblem(draft: StepDraft, checkout: Checkout, problem: string): Checkout {
  if (checkout.problem === problem) return checkout;
  if (checkout.start) draft.run.changes++;
  if (checkout.start && needsObservedChecks(draft.root)) voidApproval(draft);
  draft.notes.push(`Statewright cannot see what changes in ${checkout.root}. ${problem}`);
  return { ...checkout, problem };
}

function applyObservation(
  draft: StepDraft,
  known: Checkout | undefined,
  { root, id, problem, changes }: TreeObservation,
  ended?: string,
): Checkout {
  if (problem !== undefined) return applyProblem(draft, known ?? createCheckout(root, ''), problem);
  if (!known?.start) {
    const isLate = (known || !draft.run.checkouts) && draft.run.changes > 0;
    const created = {
      ...createCheckout(root, changes?.since ?? id),
      ...(isLate && { startedLate: true as const }),
    };
    // A worktree that one command made and changed is compared with its commit.
    return changes ? applyChanges(draft, created, id, changes, ended) : created;
  }
  const { problem: solved, ...withoutProblem } = known;
  const checkout = solved === undefined ? known : withoutProblem;
  if (changes?.since === checkout.start) return applyChanges(draft, checkout, id, changes, ended);
  if (id === checkout.id) return checkout;
  if (id === checkout.start)
    return applyChanges(draft, checkout, id, { since: id, files: [], weakened: [] }, ended);
  return applyProblem(draft, known, 'The files were not compared with those at the start of this run.');
}

/** Takes in what is on disk now. `ended` is the call whose result brings the observations. */
export function observeTrees(draft: StepDraft, observations: TreeObservation[], ended?: string): void {
  const { root, run } = draft;
  if (isFinished(run) || run.status === 'paused' || observations.length === 0) return;
  const isFirst = !run.checkouts;
  for (const observation of observations) {
    const checkouts = run.checkouts ?? [];
    const known = checkouts.find((one) => one.root === observation.root);
    if (!known && checkouts.length >= MAX_CHECKOUTS) {
      // Something must stand for the checkouts that cannot be followed, or a change there would pass unseen.
      const problem = `A run follows at most ${MAX_CHECKOUTS} checkouts, and ${observation.root} is one more.`;
      run.checkouts = checkouts.map((one, index) => (index === 0 ? applyProblem(draft, one, problem) : one));
      continue;
    }
    const updated = applyObservation(draft, known, observation, ended);
    if (updated === known) continue;
    run.checkouts = known ? checkouts.map((one) => (one === known ? updated : one)) : [...checkouts, updated];
  }
  if (isFirst) recordStateEntry(draft, getPosition(root, run).state.name);
  run.observedAt = run.changes;
}

/** From now on, a change is not put down to the calls that are still open. Their results may never come. */
export function stopWatchingCalls({ run }: StepDraft): void {
  if (run.calls.some(({ watch }) => watch)) run.calls = run.calls.map(({ watch, ...call }) => call);
}
