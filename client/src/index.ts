export * from './bridge.ts';
export { type RepositoryConfig, CONFIG_FILE, readConfig, toRepositorySettings } from './config.ts';
export * from './context.ts';
export * from './credentials.ts';
export * from './environment.ts';
export { PROBE_SESSION } from './events/call.ts';
export * from './events/handle.ts';
export { onlyReads } from './events/offline.ts';
export * from './events/types.ts';
export * from './facts.ts';
export { isMissingFileError, ifPresent, readText, writeText } from './files.ts';
export { configFolder, stateFolder } from './folders.ts';
export {
  callGatewayTool,
  createTransport,
  gatewayTimeoutMs,
  HOST_TIMEOUT_SECONDS,
  isBadRequest,
  type Transport,
} from './gateway.ts';
export * from './hash.ts';
export * from './http.ts';
export { type JsonObject, isObject, parseJson, stripBom, errorMessage } from './json.ts';
export { type Machine, currentMachine } from './machine.ts';
export { type Project, findProject } from './project.ts';
export { realPath } from './real-path.ts';
export { isProcessRunning } from './sessions/lock.ts';
export * from './sessions/release.ts';
export type { SessionOptions } from './sessions/session.ts';
export * from './sessions/status-line.ts';
export type { SessionCache, SessionStore } from './sessions/store.ts';
export { parseSettings } from './settings.ts';
export * from './slash-command.ts';
export { toTreeContext } from './tree/session-trees.ts';
export { readPrintedStatus } from './test-results/printed-status.ts';
export { pollUntilAborted, watchLatestSession, watchWhileWaiting } from './tree/watch.ts';
export * from './written-calls.ts';
export * from './tasks/project-commands.ts';
export { parseConfigFile } from './config-file.ts';
export { WORKFLOW_FILE, WORKFLOWS_FOLDER } from './workflow-files.ts';
