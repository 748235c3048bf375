import type { Command } from 'commander';

const FILES = 'JSON or YAML; NAME=FILE gives a workflow the name under which others invoke or extend it';

export function registerLanguage(program: Command): void {
  program
    .command('validate')
    .description('find the errors in workflow files; needs no server')
    .argument('<file...>', FILES)
    .option('--json', 'print the findings as a JSON array')
    .option('--strict', 'exit 1 on warnings too')
    .action(async (files: string[], options: { json?: boolean; strict?: boolean }) => {
      const { validateFiles } = await import('../language/validate.ts');
      process.exitCode = await validateFiles(files, options);
    });

  program
    .command('simulate')
    .description('try a workflow on steps read from standard input; needs no server')
    .argument('<file>', 'the workflow')
    .argument('[child...]', 'the workflows that it invokes or extends, as FILE or NAME=FILE')
    .option('--workflow <name>', 'which one, in a file of several')
    .option('--json', 'print one JSON line for each step')
    .addHelpText(
      'after',
      `
Each line of input is one step, and may hold "expect": "<verdict>":
  {"tool": "Bash", "input": {"command": "pytest"}, "exit_code": 1}   allow, deny, pending
  {"tool": "Bash", "input": {"command": "pytest"}, "tests": {"passed": 9}}
  {"tool": "Bash", "input": {"command": "make"}, "changes": ["a.c"]}
  {"event": "PASS", "data": {}}                                      moved, refused, pending
  {"approval": "approved"}                                           moved, stayed, refused
Exits 1 if an expectation is not met, and 2 if a file or a step cannot be used.`,
    )
    .action(async (file: string, children: string[], options: { workflow?: string; json?: boolean }) => {
      const { simulateWorkflow } = await import('../language/simulate.ts');
      process.exitCode = await simulateWorkflow([file, ...children], options);
    });

  program
    .command('surface')
    .description('show what an agent can do in each state of a workflow; needs no server')
    .argument('<file>', 'the workflow')
    .argument('[child...]', 'the workflows that it invokes or extends, as FILE or NAME=FILE')
    .option('--workflow <name>', 'which one, in a file of several')
    .option('--against <file...>', 'show only what differs from this earlier version and its children')
    .option('--json', 'print JSON')
    .action(
      async (
        file: string,
        children: string[],
        options: { workflow?: string; against?: string[]; json?: boolean },
      ) => {
        const { showSurface } = await import('../language/surface.ts');
        process.exitCode = await showSurface([file, ...children], options);
      },
    );

  program
    .command('schema')
    .description('print the JSON Schema of a workflow, for completion in an editor')
    .option('--extends', 'for a workflow that extends another')
    .action(async (options: { extends?: boolean }) => {
      const { buildExtensionSchema, buildJsonSchema } = await import('@statewright/engine/internal');
      console.log(JSON.stringify(options.extends ? buildExtensionSchema() : buildJsonSchema(), null, 2));
    });
}
