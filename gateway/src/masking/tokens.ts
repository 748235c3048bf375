// Secrets that can be recognised by their form alone, wherever they stand.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { findGroups, type Span } from './span.ts';

/** These report a whole URL or file, or depend on a file's name. The rules below and in values.ts replace them. */
const UNUSED_RULES = /-(aws|gcp|basicauth|database-connection-string|privatekey|filter-comments)$/;

/** Forms that Secretlint lacks, or knows only at one exact length. */
const MORE_TOKENS = new RegExp(
  String.raw`(?<![A-Za-z0-9])(${[
    /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
    /(?:AIza|ya29\.|GOCSPX-)[\w-]{20,}/, // Google
    /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9+/]{16,}=*/, // Stripe and webhook secrets
    /sk-(?=[\w-]{0,100}[A-Z\d]\w{11})[\w-]{20,}/, // Model providers
    /(?:gh[pousr]|npm|hf|do[por]_v1)_[A-Za-z0-9]{20,}|github_pat_\w{20,}/,
    /(?:pypi-Ag|AGE-SECRET-KEY-1)[\w-]{20,}/,
    /eyJ[\w-]{8,500}\.eyJ[\w-]{8,}\.[\w-]*/, // JSON Web Token
    /\d{8,10}:AA[\w-]{30,}/, // Telegram
    /SK[0-9a-f]{32}\b/, // Twilio
  ]
    .map(({ source }) => source)
    .join('|')})`,
  'gd',
);
const OWN_TOKENS = /(sw[sl]?_[0-9a-f]{48})/dg;
const CHAT_WEBHOOKS =
  /(?:discord(?:app)?\.com\/api\/webhooks\/\d+|hooks\.slack\.com\/\w+\/\w+\/\w+)\/([\w-]{16,})/dg;

const PRIVATE_KEY_BODY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[^]){0,16384})/dg;
/** A long line of base64, or the last one. A diff's `+` and the `n` of an escaped newline are not part of it. */
const PRIVATE_KEY_LINE =
  /(?:^\+|\\[nr])?((?<!\\)(?:[\w+/]{20,}=*|(?<=(?:^|\\[nr])[ +-]{0,20})\w[\w+/]{0,19}=*(?=(?:[\s+-]|\\[nr]){0,40}(?![^]))))/dgm;

/** Every token has a long unbroken run of characters. Most texts have none, or only hashes and UUIDs. */
const LONG_WORD = /[\w-]{16}/;
const HASH_OR_UUID = /^[0-9a-f-]*$/;

// Secretlint's own runner is asynchronous and keeps a profile of every call, so its scanners are called directly.
let reported: Span[] = [];
const context = {
  createTranslator: () => () => '',
  report: ({ range }: { range: Span }) => reported.push(range),
};
const scanners = rules
  .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
  .map((rule) => rule.create(context as never, {}) as { file(source: { content: string }): void });

function scanWithSecretlint(content: string): Span[] {
  reported = [];
  for (const scanner of scanners) scanner.file({ content });
  // It reports the whole address of a Slack webhook, which would hide where a command sends its data.
  return reported.filter(([start]) => !content.startsWith('https://', start));
}

/** One span for each line, so that a diff keeps its line count. */
const findPrivateKeys = (text: string): Span[] =>
  findGroups(text, PRIVATE_KEY_BODY).flatMap(([offset, bodyEnd]) =>
    findGroups(text.slice(offset, bodyEnd), PRIVATE_KEY_LINE).map(([start, end]): Span => [
      offset + start,
      offset + end,
    ]),
  );

export function findTokens(text: string): Span[] {
  const keys = text.includes('PRIVATE KEY') ? findPrivateKeys(text) : [];
  if (!LONG_WORD.test(text) || HASH_OR_UUID.test(text)) return keys;
  const tokens = [OWN_TOKENS, MORE_TOKENS, CHAT_WEBHOOKS].flatMap((pattern) => findGroups(text, pattern));
  return [...keys, ...tokens, ...scanWithSecretlint(text)];
}
