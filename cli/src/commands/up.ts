import type { Command } from 'commander';

const loadServe = () => import('../stack/serve.ts');

const addListenOptions = (command: Command): Command =>
  command
    .option('--port <port>', 'where to listen (default: STATEWRIGHT_PORT, or 3001)')
    .option(
      '--host <address>',
      '0.0.0.0 lets other machines connect (default: STATEWRIGHT_HOST, or 127.0.0.1)',
    )
    .option('--public-url <url>', 'how others reach it (default: STATEWRIGHT_PUBLIC_URL)');

export function registerUp(program: Command): void {
  addListenOptions(program.command('up').description('start the gateway, the editor and their store'))
    .option(
      '--data-dir <folder>',
      'where to keep data (default: STATEWRIGHT_DATA_DIR, or ~/.local/share/statewright)',
    )
    .option(
      '--runner',
      "also run the editor's runs here, in a sandbox, with the models at OLLAMA_URL or OPENAI_URL",
    )
    .action(async (flags) => (await loadServe()).runStack(flags));

  addListenOptions(
    program.command('gateway').description('start only the gateway, on the store at POCKETBASE_URL'),
  ).action(async (flags) => (await loadServe()).runGatewayOnly(flags));

  program
    .command('reset-password <email>')
    .description("print a link that sets a user's password; run it where the data is kept")
    .option('--data-dir <folder>', 'where the data is kept (default: STATEWRIGHT_DATA_DIR)')
    .option('--public-url <url>', "the gateway's address, for the link (default: STATEWRIGHT_PUBLIC_URL)")
    .action(async (email, flags) => (await import('../stack/reset-password.ts')).resetPassword(email, flags));
}
