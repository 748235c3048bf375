import { InvalidArgumentError, type Command } from 'commander';

/** A subcommand that talks to the gateway. */
export const addGatewayCommand = (
  parent: Command,
  usage: string,
  description: string,
  isDefault = false,
): Command =>
  parent
    .command(usage, { isDefault })
    .description(description)
    .option('--json', 'print JSON')
    .option('--url <url>', "the gateway's address (default: STATEWRIGHT_GATEWAY_URL, or what setup stored)")
    .option('--email <email>', 'sign in as this person; the password is asked for, or read from stdin');

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1.');
  return Number(text);
}

export function parseJsonFlag(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`Expected JSON: ${(error as Error).message}`);
  }
}
