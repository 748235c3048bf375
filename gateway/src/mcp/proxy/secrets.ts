// An upstream server's credentials: keeping them across changes, and out of all that the gateway shows.
import { unescape } from 'node:querystring';
import type { UpstreamSettings } from '@statewright/api';
import { conflict } from '../../errors.ts';
import { createRedactor, mapStrings } from '../../masking/redactor.ts';
import { isSecretName, looksRandom } from '../../masking/values.ts';

const HIDDEN = '[secret]';
const redact = createRedactor([]);

export const getSecretSettings = (settings: UpstreamSettings): Record<string, string> =>
  (settings.transport === 'http' ? settings.headers : settings.env) ?? {};

/** The forms in which a server may quote a value: word by word, and a Basic header's password by itself. */
function listQuotableParts(value: string): string[] {
  const basic = /^Basic (\S+)$/i.exec(value)?.[1];
  if (basic)
    return [
      basic,
      Buffer.from(basic, 'base64')
        .toString()
        .replace(/^[^:]*:(?=.)|:$/, ''),
    ];
  return value.replace(/^(Bearer|Token|Bot) /i, '').split(/\s+/);
}

function listCredentials(settings: UpstreamSettings): string[] {
  const found: string[] = [];
  const collect = (text: string) => redact(text, (secret) => (found.push(secret), ''));
  collect(settings.transport === 'http' ? settings.url : settings.args.join(' '));
  for (const [name, value] of Object.entries(getSecretSettings(settings))) {
    const isRandomHeader =
      settings.transport === 'http' && looksRandom(value) && !/(id|version)$/i.test(name);
    if (isSecretName(name) || /^(.*authorization|cookie)$|key$/i.test(name) || isRandomHeader)
      found.push(...listQuotableParts(value));
    else collect(value);
  }
  return found.filter((secret) => secret !== '');
}

function hideAll<T>(value: T, secrets: string[]): T {
  if (secrets.length === 0) return value;
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  return mapStrings(value, (text) =>
    longestFirst.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text),
  );
}

/** A server may quote its own credential, above all when it refuses it. */
export function createSecretHider(settings: UpstreamSettings) {
  const credentials = listCredentials(settings);
  const words = Object.values(getSecretSettings(settings)).flatMap((value) => value.split(/\s+/));
  const inErrors = [
    ...credentials.filter(({ length }) => length >= 4),
    ...words.filter(({ length }) => length >= 8),
  ];
  // Replacing a password such as "postgres", or a setting such as a folder, would damage ordinary results.
  const inData = credentials.filter((secret) => secret.length >= 12 || looksRandom(secret, 8));
  return {
    inError: <T>(value: T): T => hideAll(value, inErrors),
    inData: <T>(value: T): T => hideAll(value, inData),
  };
}

/** Where the server is, without the secrets in its address or arguments. */
export function describeUpstreamAddress(settings: UpstreamSettings): {
  url?: string;
  command?: string;
  args?: string[];
} {
  const hide = (text: string) => redact(text, () => HIDDEN);
  if (settings.transport === 'http') return { url: hide(settings.url) };
  // An argument is a secret if it follows an option such as --token.
  const args = settings.args.map((arg, index) => {
    const option = /^--[\w-]+$/.test(settings.args[index - 1] ?? '') ? `${settings.args[index - 1]} ` : '';
    return hide(option + arg).slice(option.length);
  });
  return { command: settings.command, args };
}

/** `fetch` refuses a URL with a user and password, so they become the header that they stand for. */
export function moveUserInfoToHeader(settings: UpstreamSettings): UpstreamSettings {
  if (settings.transport !== 'http') return settings;
  const url = new URL(settings.url);
  if (!url.username && !url.password) return settings;
  const basic = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`).toString('base64');
  const others = Object.entries(settings.headers ?? {}).filter(([name]) => !/^authorization$/i.test(name));
  url.username = url.password = '';
  return {
    ...settings,
    url: url.href,
    headers: { ...Object.fromEntries(others), Authorization: `Basic ${basic}` },
  };
}

/** Puts back a secret that was sent again in its hidden form. */
function restoreHidden(given: string, shown: (string | undefined)[], real: string[]): string {
  if (!given.includes(HIDDEN)) return given;
  const candidates = new Set(real.filter((_, index) => shown[index] === given));
  const [restored] = candidates;
  if (restored === undefined || candidates.size > 1)
    throw conflict(`${HIDDEN} stands for a secret that is not shown. Send the real value in its place.`);
  return restored;
}

/** Secrets that are left out, or sent back hidden, stay. They never follow the server to another host. */
export function keepOmittedSecrets(settings: UpstreamSettings, before?: UpstreamSettings): UpstreamSettings {
  if (settings.transport === 'stdio' && before?.transport === 'stdio') {
    const { args: shown = [] } = describeUpstreamAddress(before);
    const args = settings.args.map((arg, index) =>
      arg === shown[index] ? (before.args[index] ?? arg) : restoreHidden(arg, shown, before.args),
    );
    return { ...settings, args, env: settings.env ?? before.env };
  }
  if (settings.transport !== 'http' || before?.transport !== 'http') return settings;
  const hasMoved = new URL(before.url).origin !== new URL(settings.url).origin;
  if (hasMoved && !settings.headers && Object.keys(getSecretSettings(before)).length > 0)
    throw conflict('The address names another host. Send the headers again, or {} for none.');
  const url = restoreHidden(settings.url, [describeUpstreamAddress(before).url], [before.url]);
  return { ...settings, url, headers: settings.headers ?? before.headers };
}
