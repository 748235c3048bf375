import type { z } from 'zod';

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

const FORMAT_NAMES: Record<string, string> = {
  email: 'an email address, such as ada@example.com',
  url: 'an address that begins with https:// or http://',
  base64: 'in base64',
  datetime: 'a time such as 2030-01-31T12:00:00Z',
};

function describeBound(origin: string, bound: string): string {
  if (origin === 'string') return `This must have ${bound} characters`;
  return origin === 'array' ? `This list must have ${bound} items` : `This must be ${bound}`;
}

/** Says what is wrong with a value in words for a person, since forms show it. A schema's own message comes first. */
export function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return 'This is required';
  switch (issue.code) {
    case 'invalid_type':
      return `This must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    case 'too_small':
      if (issue.minimum === 1 && ['string', 'array'].includes(issue.origin)) return 'This cannot be empty';
      return describeBound(issue.origin, `${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`);
    case 'too_big':
      return describeBound(issue.origin, `${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`);
    case 'invalid_format':
      return `This must be ${FORMAT_NAMES[issue.format] ?? 'written another way'}`;
    case 'invalid_value':
      return `This must be ${formatChoices(issue.values)}`;
    case 'invalid_union':
      return Array.isArray(issue.options)
        ? `This must be ${formatChoices(issue.options)}`
        : 'This has none of the forms that are accepted';
    case 'unrecognized_keys':
      return `There is no field ${formatChoices(issue.keys)}`;
    default:
      return 'This value is not accepted';
  }
}

const formatChoices = (values: readonly unknown[]): string =>
  new Intl.ListFormat('en', { type: 'disjunction' }).format(values.map((value) => JSON.stringify(value)));
