import { Option, type Command } from 'commander';
import { addGatewayCommand } from './flags.ts';

export function registerReceipts(program: Command): void {
  const modes = ['run', 'publicKey', 'rotateKey', 'push'];
  const mode = (flags: string, description: string): Option => {
    const option = new Option(flags, description);
    return option.conflicts(modes.filter((name) => name !== option.attributeName()));
  };
  addGatewayCommand(program, 'receipt', "print the signed receipt of this checkout's latest successful run")
    .addOption(mode('--run <id>', 'of this run instead'))
    .addOption(mode('--public-key', 'print the keys that check receipts, as PEM'))
    .addOption(mode('--rotate-key', 'as an admin, sign with a new key from now on'))
    .addOption(mode('--push [remote]', 'send the receipt of HEAD to a git remote').preset('origin'))
    .action(async (options) => (await import('../receipts/receipt.ts')).runReceipt(options));

  program
    .command('verify')
    .description("check that a receipt covers a commit's files; exits 0 if so, 1 if not, 2 on bad usage")
    .argument('[commit]', 'the commit to check', 'HEAD')
    .option('--workflow <name>', 'the workflow that the run must have followed')
    .option('--receipt <file>', 'check this receipt, instead of those on the gateway and the remote')
    .option('--key <file>', "the gateway's public key")
    .option('--base <branch>', 'take the key and the required workflows from this branch')
    .option('--remote <name>', 'the git remote, or its address, that has the receipts (default: origin)')
    .option('--url <url>', "the gateway's address (default: STATEWRIGHT_GATEWAY_URL, or what setup stored)")
    .addOption(
      new Option('--format <format>', 'how to print the result')
        .choices(['text', 'markdown'])
        .default('text'),
    )
    .action(async (commit, options) => (await import('../receipts/verify.ts')).runVerify(commit, options));
}
