import type { Command } from 'commander';

const loadGaps = () => import('../gaps/command.ts');

export function registerGaps(program: Command): void {
  const gaps = program
    .command('gaps')
    .description('find and fill the gaps marked "AI:" in a text file; exits 3 when none is left');
  gaps
    .command('next <file>')
    .description('print the first gap, with the text around it')
    .action(async (file: string) => {
      process.exitCode = (await loadGaps()).showNextGap(file);
    });
  gaps
    .command('fill <file> <text>')
    .description('replace the first gap, and keep every other byte')
    .action(async (file: string, text: string) => {
      process.exitCode = (await loadGaps()).fillNextGap(file, text);
    });
}
