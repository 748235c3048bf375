import type { Call } from './call.ts';
import { FORM } from './step.ts';
import { setOf } from './words.ts';

/** Variables whose value is a command that some program runs. */
const COMMANDS = setOf(`
  PAGER GIT_PAGER MANPAGER GH_PAGER BAT_PAGER SYSTEMD_PAGER EDITOR VISUAL GIT_EDITOR GIT_SEQUENCE_EDITOR
  GIT_EXTERNAL_DIFF GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS SSH_ASKPASS SUDO_ASKPASS GIT_PROXY_COMMAND
  PROMPT_COMMAND`);

/** Variables that choose which code a program loads, or give it options unseen. */
const LOADERS =
  /^(?:PATH|CDPATH|HOME|XDG_CONFIG_HOME|ZDOTDIR|SHELL|SHELLOPTS|BASHOPTS|LD_\w+|DYLD_\w+|GCONV_PATH|GIT_EXEC_PATH|GIT_CONFIG_(?:GLOBAL|SYSTEM)|RIPGREP_CONFIG_PATH|BAT_CONFIG_PATH|RUSTC(?:_WRAPPER)?|CARGO_TARGET_\w+_RUNNER|npm_config_script_shell|PERL5OPT|RUBYOPT)$/;

const LOADS = 'changes which code programs load';

/** Variables whose value is code, or options that could hold it. */
const CODE =
  /^(?:BASH_ENV|PS[0-4]|BASH_FUNC_.*|BASH_(?:CMDS|ALIASES)|LESS(?:OPEN|CLOSE)|GIT_CONFIG_(?:PARAMETERS|KEY_\d+)|TAR_OPTIONS|UNZIP(?:OPT)?|ZIPOPT|MANOPT)$/;

/** Bash evaluates an array subscript, substitutions included, wherever it reads such text as a number or a name. */
export const hidesCode = (text: string): boolean => {
  const subscript = text.search(/\w\[/);
  return subscript >= 0 && (text.includes('$(', subscript) || text.includes('`', subscript));
};

/** Describes what setting a variable may make later programs do. */
export function describeVariable(call: Call, name: string, value: string): void {
  const { effects, inner } = call.step;
  const [firstEffect, firstInner] = [effects.length, inner.length];
  describeValue(call, name, value);
  for (const effect of effects.slice(firstEffect)) effect.ambient = true;
  for (const step of inner.slice(firstInner)) step.form += FORM.configured;
}

function describeValue(call: Call, name: string, value: string): void {
  if (COMMANDS.has(name)) call.helper(value);
  else if (CODE.test(name) || hidesCode(value))
    call.does('opaque', 'sets a variable to something that may be run');
  else if (name === 'NODE_OPTIONS' && value.includes('data:')) call.does('inline');
  else if (
    name === 'NODE_OPTIONS' &&
    /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)\b/.test(value)
  )
    call.does('run', LOADS);
  else if (name.startsWith('GIT_TRACE') && !/^(?:\d|true|false|)$/.test(value)) call.touch('write', value);
  else if (LOADERS.test(name) && value !== '/dev/null') call.does('run', LOADS);
}
