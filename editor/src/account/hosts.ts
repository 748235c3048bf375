import { HOST_PROFILES } from '@statewright/engine/hosts';

export const HOSTS = new Map(HOST_PROFILES.map(({ name, title }) => [name, title]));

export const hostName = (id: string): string => HOSTS.get(id) ?? id;
