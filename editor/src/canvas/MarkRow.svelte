<script lang="ts">
  import Braces from '@lucide/svelte/icons/braces';
  import Cpu from '@lucide/svelte/icons/cpu';
  import Question from '@lucide/svelte/icons/message-circle-question-mark';
  import Play from '@lucide/svelte/icons/play';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import Split from '@lucide/svelte/icons/split';
  import Terminal from '@lucide/svelte/icons/terminal';
  import UserCheck from '@lucide/svelte/icons/user-check';
  import Workflow from '@lucide/svelte/icons/workflow';
  import Zap from '@lucide/svelte/icons/zap';
  import type { Mark } from './marks.ts';

  let { mark }: { mark: Mark } = $props();

  const LOOKS = {
    guard: { Icon: ShieldCheck, tone: 'accent', meaning: 'Guard' },
    approval: { Icon: UserCheck, tone: 'waiting', meaning: 'Waits for a person' },
    fork: { Icon: Split, tone: 'active', meaning: 'Branch of a fork' },
    invoke: { Icon: Workflow, tone: 'active', meaning: 'Invokes a workflow' },
    interrupt: { Icon: Zap, tone: 'accent', meaning: 'Interrupt' },
    ask: { Icon: Question, tone: 'waiting', meaning: 'Asks a person' },
    run: { Icon: Play, tone: 'active', meaning: 'Runs with no model' },
    output: { Icon: Braces, tone: 'neutral', meaning: 'Output' },
    model: { Icon: Cpu, tone: 'neutral', meaning: 'Model' },
    commands: { Icon: Terminal, tone: 'neutral', meaning: 'Commands' },
  };
  const { Icon, tone, meaning } = $derived(LOOKS[mark.kind]);
</script>

<span class="mark" data-tone={tone} title="{meaning}: {mark.text}">
  <Icon /><span class="truncate">{mark.text}</span>
</span>

<style>
  .mark {
    display: flex;
    align-items: center;
    gap: 4px;
    max-width: 100%;
    color: var(--tone);
  }
</style>
