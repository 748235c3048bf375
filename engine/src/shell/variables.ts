import type { ProgramAnalyzer } from './model.ts';
import { POSITION } from './simple-command.ts';
import { toWordSet } from './words.ts';

/** Variables whose value is a command that some program runs. */
const COMMAND_VARIABLES = toWordSet(`
  PAGER GIT_PAGER MANPAGER GH_PAGER BAT_PAGER SYSTEMD_PAGER EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR
  GIT_EXTERNAL_DIFF GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS SSH_ASKPASS SUDO_ASKPASS GIT_PROXY_COMMAND
  PROMPT_COMMAND`);

/** Variables that choose which code a program loads, or give it options unseen. */
const LOADER_VARIABLES =
  /^(?:PATH|CDPATH|HOME|XDG_CONFIG_HOME|ZDOTDIR|SHELL|SHELLOPTS|BASHOPTS|LD_\w+|DYLD_\w+|GCONV_PATH|GIT_EXEC_PATH|GIT_CONFIG_(?:GLOBAL|SYSTEM)|RIPGREP_CONFIG_PATH|BAT_CONFIG_PATH|RUSTC(?:_WRAPPER)?|CARGO_TARGET_\w+_RUNNER|npm_config_script_shell|PERL5OPT|RUBYOPT)$/;

const LOADS = 'changes which code programs load';

/** Variables whose value is code, or options that could hold it. */
const CODE_VARIABLES =
  /^(?:BASH_ENV|PS[0-4]|BASH_FUNC_.*|BASH_(?:CMDS|ALIASES)|LESS(?:OPEN|CLOSE)|GIT_CONFIG_(?:PARAMETERS|KEY_\d+)|TAR_OPTIONS|UNZIP(?:OPT)?|ZIPOPT|MANOPT)$/;

/** Bash evaluates an array subscript, substitutions included, wherever it reads such text as a number or a name. */
export const hidesCode = (text: string): boolean => {
  const subscript = text.search(/\w\[/);
  return subscript >= 0 && (text.includes('$(', subscript) || text.includes('`', subscript));
};

/** Describes what setting a variable may make later programs do. */
export function analyzeVariable(analyzer: ProgramAnalyzer, name: string, value: string): void {
  const { effects, inner } = analyzer.command;
  const [firstEffect, firstInner] = [effects.length, inner.length];
  analyzeValue(analyzer, name, value);
  for (const effect of effects.slice(firstEffect)) effect.fromVariable = true;
  for (const command of inner.slice(firstInner)) command.position += POSITION.configured;
}

function analyzeValue(analyzer: ProgramAnalyzer, name: string, value: string): void {
  if (COMMAND_VARIABLES.has(name)) analyzer.runConfiguredCommand(value);
  else if (CODE_VARIABLES.test(name) || hidesCode(value))
    analyzer.addEffect('opaque', 'sets a variable to something that may be run');
  else if (name === 'NODE_OPTIONS' && value.includes('data:')) analyzer.addEffect('inline');
  else if (
    name === 'NODE_OPTIONS' &&
    /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)\b/.test(value)
  )
    analyzer.addEffect('run', LOADS);
  else if (name.startsWith('GIT_TRACE') && !/^(?:\d|true|false|)$/.test(value))
    analyzer.addFileOperation('write', value);
  else if (LOADER_VARIABLES.test(name) && value !== '/dev/null') analyzer.addEffect('run', LOADS);
}
