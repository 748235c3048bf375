import type { RepositorySettings } from '@statewright/api';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE, readConfig, toRepositorySettings, type RepositoryConfig } from '../config.ts';
import { errorMessage } from '../json.ts';
import { realPath } from '../real-path.ts';
import type { Session } from '../sessions/session.ts';
import type { Answer } from './types.ts';
import { readWorkflowFiles } from '../workflow-files.ts';

export interface SessionSettings {
  config?: RepositoryConfig;
  /** Why the settings cannot be read. */
  error?: string;
}

export interface SettingsFields {
  settings?: RepositorySettings;
  settings_error?: string;
}

/** The folder in which the session was opened, which decides the nearest settings. */
export const getSessionFolder = ({ options, context }: Session): string =>
  realPath(options.folder ?? options.cwd, context.cwd, context.home);

export function readSessionSettings(session: Session): SessionSettings {
  try {
    return { config: readConfig(session.project.root, getSessionFolder(session)) };
  } catch (error) {
    return { error: errorMessage(error).slice(0, 1000) };
  }
}

/** Whether the gateway may start a run unasked: the default workflow, or the one that the key is pinned to. */
export const mayStartByItself = (session: Session, { config }: SessionSettings): boolean =>
  session.governed || config?.default !== undefined;

/** A slip elsewhere in the file must not free the sessions that it was meant to govern. */
function findDefaultInBrokenFile(folder: string): string | undefined {
  try {
    const text = readFileSync(join(folder, CONFIG_FILE), 'utf8').replaceAll('\0', '');
    return /^(?!\s*\/\/).*?"default"\s*:\s*"([^"\n]+)"/m.exec(text)?.[1];
  } catch {
    return undefined;
  }
}

/** Finding the project's checks lists all of its files, so it is done only when a run may start. */
export async function toSettingsFields(
  session: Session,
  { config, error }: SessionSettings,
  mayStartRun: boolean,
): Promise<SettingsFields> {
  const { project, context } = session;
  if (!config) {
    const name = findDefaultInBrokenFile(getSessionFolder(session)) ?? findDefaultInBrokenFile(project.root);
    return { settings: name ? { default: name } : undefined, settings_error: error };
  }
  let files: RepositorySettings;
  try {
    files = { workflow_files: readWorkflowFiles(project.root) };
  } catch (fault) {
    return { settings_error: errorMessage(fault) };
  }
  if (!mayStartRun) return { settings: { ...toRepositorySettings(config), ...files } };
  const { resolveChecks } = await import('../detect/resolve-checks.ts');
  return {
    settings: {
      ...toRepositorySettings(config, await resolveChecks(project.root, config, context.env)),
      ...files,
    },
  };
}

/** Tells the person of keys in the settings that have no effect. */
export function addSettingsWarnings<Reply extends Pick<Answer, 'notice'>>(
  answer: Reply,
  { config }: SessionSettings,
): Reply {
  if (!config?.warnings) return answer;
  return {
    ...answer,
    notice: [answer.notice, `Statewright: ${config.warnings.join(' ')}`].filter(Boolean).join('\n'),
  };
}
