import { readConfig, type RepositoryConfig } from '../config.ts';
import { errorMessage } from '../json.ts';
import type { Session } from '../sessions/session.ts';

export interface SettingsFields {
  settings?: RepositoryConfig;
  settings_error?: string;
}

/** The repository's settings as fields of a report, or why they cannot be read. */
export function readSettingsFields({ place }: Session): SettingsFields {
  try {
    return { settings: readConfig(place.root) };
  } catch (error) {
    return { settings_error: errorMessage(error).slice(0, 1000) };
  }
}
