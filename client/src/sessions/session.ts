import type { CallResult, HookReply, HookRequest } from '@statewright/api';
import type { Call, Facts, Place } from '@statewright/engine/internal';
import { readConfig, type RepositoryConfig } from '../config.ts';
import { requireCredentials } from '../credentials.ts';
import { gatherFacts, resolvePlace, type SessionPaths } from '../facts.ts';
import { errorMessage } from '../json.ts';
import { realPath } from '../real-path.ts';
import { GatewayError } from '../transport.ts';
import { gatewayTimeoutMs, deliver, isBadRequest, post } from './gateway.ts';
import {
  isPinned,
  shortHash,
  readSessionCache,
  listSessionCaches,
  writeSessionCache,
  rememberPin,
  type SessionCache,
} from './cache.ts';
import { offlineRefusal, passesOffline } from './offline.ts';
import { deliverAll } from './release.ts';

export interface SessionOptions extends SessionPaths {
  host: string;
  /** A subagent gives its parent's id, and its own as `actor`. */
  id: string;
  actor?: string;
  process?: string;
  traits?: Pick<Facts, 'looseSubagents' | 'patchFollows'>;
  /** For hosts that apply a state's model or hide its tools. */
  wants?: Pick<HookRequest, 'snapshot' | 'tools'>;
}

export interface HostCall extends Call {
  /** A tool of the gateway's MCP server. */
  own?: boolean;
  /** Where it runs, if not in the session's folder. */
  cwd?: string;
}

/** `fault` is why the gateway did not give this answer itself. */
export type Answer = Omit<HookReply, 'pinned' | 'capture'> & { fault?: unknown };

type Each<T> = T extends unknown ? Omit<T, 'host' | 'session'> : never;
type Report = Each<HookRequest>;
export type StartSource = NonNullable<Extract<HookRequest, { event: 'start' }>['source']>;

/** The calls of a session with this id are judged against a trial workflow, and leave no trace. */
export const PROBE_SESSION = 'statewright-doctor';

const QUIET_MS = 60_000;
const CAPTURE_CHARACTERS = 64 * 1024;
const MOST_UNSENT = 100;

const isLoad = ({ own, tool }: HostCall): boolean =>
  !!own && /^statewright_(load_workflow|start)$/.test(tool);

/** One event of a host's session, put to the gateway. Make a new one for each event. */
export class Session {
  readonly #options: SessionOptions;
  readonly #place: Place;
  readonly #memory: SessionCache;
  #stored: string;

  constructor(options: SessionOptions) {
    const { host, id: session, process } = options;
    const known = readSessionCache(host, session);
    this.#options = options;
    this.#place = resolvePlace(options);
    this.#stored = JSON.stringify(known);
    this.#memory = { ...known, host, session, process, root: this.#place.root };
  }

  /** Whether a result would matter to anyone. */
  get listening(): boolean {
    return this.#memory.governed !== false;
  }

  get governed(): boolean {
    return this.#memory.governed === true;
  }

  get run(): SessionCache['run'] {
    return this.#memory.run;
  }

  /** The first server whose workflow tools a session calls is taken for ours, and no other after it. */
  adoptServer(name: string): boolean {
    return (this.#memory.server ??= name) === name;
  }

  async start(source: StartSource): Promise<Answer> {
    const others =
      source === 'subagent' ? [] : listSessionCaches().filter(({ session }) => session !== this.#options.id);
    const previous = source === 'clear' || source === 'fork' ? this.#previous(others, source) : undefined;
    if (previous?.governed) Object.assign(this.#memory, { governed: true, run: previous.run });
    if (previous) await deliverAll([previous]);
    const answer = await this.#open({ event: 'start', source, previous: previous?.session });
    if (!answer.fault) await deliverAll(others);
    return answer;
  }

  /** `person` is false for a host's own notifications. */
  prompt(person = true): Promise<Answer> {
    return this.#open({ event: 'prompt', person });
  }

  /** The agent's turn ends, which nothing holds up. Gives what the person should know. */
  async stop(): Promise<string | undefined> {
    return this.run?.status === 'waiting' ? (await this.#send({ event: 'stop' })).notice : undefined;
  }

  status(): Promise<Answer> {
    return this.#send({ event: 'status' });
  }

  async call(id: string, hostCall: HostCall): Promise<Answer> {
    const { own, cwd, ...call } = hostCall;
    let facts: Facts;
    try {
      const place = cwd ? { ...this.#place, cwd: realPath(cwd, this.#place.cwd) } : this.#place;
      facts = { ...gatherFacts(call, place), ...this.#options.traits };
    } catch (error) {
      const answer = await this.status();
      const reason = `Statewright cannot look at the files of this call, so it is refused: ${errorMessage(error)}`;
      return answer.governed ? refuse(answer, reason) : answer;
    }
    if (this.#options.id === PROBE_SESSION) {
      return post(requireCredentials(), this.#whole({ event: 'probe', call, facts }), gatewayTimeoutMs(true));
    }
    const answer = await this.#send({ event: 'call', id, call, facts, own, ...this.#settings() }, own);
    if (!answer.fault)
      return isLoad(hostCall) && answer.verdict === 'allow' ? this.#expectRun(answer) : answer;
    if (answer.governed && !passesOffline(call, facts))
      return refuse(answer, offlineRefusal(answer.fault, facts.root));
    return own
      ? refuse(answer, `${errorMessage(answer.fault)} Tell the user; "statewright doctor" says more.`)
      : answer;
  }

  async result({ output = '', ...result }: CallResult & { run_id?: string }): Promise<Answer> {
    if (!this.listening) return { verdict: 'allow', notes: [], governed: false };
    return this.#send({
      event: 'result',
      ...result,
      cwd: result.cwd && realPath(result.cwd),
      output_bytes: Buffer.byteLength(output),
      output: this.#memory.capture ? output.slice(0, CAPTURE_CHARACTERS) : undefined,
    });
  }

  /** No host names the conversation that was cleared or forked, so it is the one last heard from. */
  #previous(others: SessionCache[], source: StartSource): SessionCache | undefined {
    const { host, root, process } = this.#memory;
    const here = others.filter((other) => other.host === host && other.root === root);
    return here.find((other) => other.process === process) ?? (source === 'fork' ? here[0] : undefined);
  }

  #settings(): { settings?: RepositoryConfig; settings_error?: string } {
    try {
      return { settings: readConfig(this.#place.root) };
    } catch (error) {
      return { settings_error: errorMessage(error).slice(0, 1000) };
    }
  }

  /** A start or a prompt, either of which may begin the default workflow. */
  async #open(report: Report): Promise<Answer> {
    const settings = this.#settings();
    const workflow = settings.settings?.default;
    const answer = await this.#send({ ...report, ...settings });
    const missed = workflow
      ? `The default workflow "${workflow}" could not start, so nothing is enforced.`
      : undefined;
    const loss = answer.governed
      ? 'Only read tools work until it answers, or until "statewright release".'
      : missed;
    const told = answer.fault ? (settings.settings_error ?? loss) : undefined;
    const fresh = told !== this.#memory.told;
    this.#memory.told = told;
    this.#store(true);
    if (!told || !fresh) return answer;
    const notice = `Statewright: ${errorMessage(answer.fault)} ${told}`;
    return { ...answer, notes: [notice], notice };
  }

  /** Written before the load, so that no crash can leave a run that this machine does not know of. */
  #expectRun(answer: Answer): Answer {
    try {
      writeSessionCache({ ...this.#memory, governed: true });
      return answer;
    } catch (error) {
      const remedy = 'The user can set XDG_STATE_HOME to a folder that can be written.';
      return refuse(answer, `Statewright cannot record this session (${errorMessage(error)}). ${remedy}`);
    }
  }

  #whole(report: Report): HookRequest {
    const { host, id: session, actor, wants } = this.#options;
    return { host, session, actor, project: this.#place.root, ...wants, ...report };
  }

  async #send(report: Report, urgent = false): Promise<Answer> {
    const memory = this.#memory;
    const unknownCall = memory.governed === undefined && report.event === 'call';
    try {
      const credentials = requireCredentials();
      memory.key = shortHash(credentials.key);
      if (isPinned(credentials.key) && !memory.unsent?.length) memory.governed ??= true;
      const matters = urgent || memory.governed === true;
      if (!matters && Date.now() < (memory.quietUntil ?? 0)) throw new Error('The gateway does not answer.');
      const timeout = gatewayTimeoutMs(
        matters || unknownCall || (report.event !== 'call' && !!report.settings?.default),
      );
      const earlier = await deliver(credentials, memory, timeout);
      const { pinned, capture, ...reply } = await post(credentials, this.#whole(report), timeout);
      Object.assign(memory, {
        governed: reply.governed || pinned,
        capture,
        // A count that no limit bounds is never shown, and keeping it would rewrite the file on every call.
        run: reply.run?.max_iterations === null ? { ...reply.run, iteration: 0 } : reply.run,
        quietUntil: undefined,
      });
      this.#store(false, () => rememberPin(credentials.key, pinned));
      return { ...reply, notes: [...earlier, ...reply.notes] };
    } catch (fault) {
      if (fault instanceof GatewayError && fault.timedOut) memory.quietUntil = Date.now() + QUIET_MS;
      const owed = report.event === 'result' || (report.event === 'start' && report.previous);
      const unsent = memory.unsent ?? [];
      if (owed && memory.governed && !isBadRequest(fault) && unsent.length < MOST_UNSENT) {
        memory.unsent = [...unsent, this.#whole(report)];
      }
      this.#store();
      return { verdict: 'allow', notes: [], governed: this.governed, run: memory.run, fault };
    }
  }

  #store(touch = false, also?: () => void): void {
    const now = JSON.stringify(this.#memory);
    try {
      if (touch || now !== this.#stored) writeSessionCache(this.#memory);
      this.#stored = now;
      also?.();
    } catch {
      // A full disk must not undo the gateway's answer. Only a load insists on being recorded.
    }
  }
}

const refuse = (answer: Answer, reason: string): Answer => ({ ...answer, verdict: 'deny', reason });
