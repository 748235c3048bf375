import { stripControlCharacters } from '@statewright/agent';
import { Box, Text, useInput } from 'ink';
import { useRef, useState, type ReactNode } from 'react';
import type { PromptChoice, ScreenPrompt } from './screen.ts';

function Picker({
  prompt,
  choices,
  rows,
}: {
  prompt: ScreenPrompt;
  choices: PromptChoice[];
  rows: number;
}): ReactNode {
  const [at, setAt] = useState(0);
  useInput((input, key) => {
    if (key.upArrow || input === 'k') setAt((now) => (now + choices.length - 1) % choices.length);
    if (key.downArrow || input === 'j') setAt((now) => (now + 1) % choices.length);
    if (key.return) prompt.reply(choices[at]?.value);
  });
  const first = Math.max(0, at - rows + 1);
  const width = Math.max(...choices.map(({ value, label = value }) => label.length));
  return choices.slice(first, first + rows).map(({ value, label = value, detail = '' }, index) => (
    <Text key={value} wrap="truncate-end">
      <Text color={first + index === at ? 'cyan' : undefined} bold={first + index === at}>
        {first + index === at ? '❯ ' : '  '}
        {stripControlCharacters(label).padEnd(width)}
      </Text>
      <Text dimColor>{`  ${stripControlCharacters(detail).replaceAll('\n', ' ')}`}</Text>
    </Text>
  ));
}

function LineInput({ prompt }: { prompt: ScreenPrompt }): ReactNode {
  // Keys can arrive faster than they are drawn.
  const typed = useRef('');
  const [shown, setShown] = useState('');
  useInput((input, key) => {
    if (key.return) return prompt.reply(typed.current.trim());
    if (key.backspace || key.delete) typed.current = [...typed.current].slice(0, -1).join('');
    else if (key.ctrl && input === 'u') typed.current = '';
    else if (key.ctrl && input === 'w') typed.current = typed.current.replace(/\S*\s*$/, '');
    else if (!key.ctrl && !key.meta) typed.current += stripControlCharacters(input.replace(/\r\n?/g, '\n'));
    setShown(typed.current);
  });
  return (
    <Box>
      <Text color="cyan">{'❯ '}</Text>
      <Text wrap="truncate-start">
        {shown.replaceAll('\n', '⏎')}
        <Text inverse> </Text>
      </Text>
    </Box>
  );
}

function YesOrNo({ prompt }: { prompt: ScreenPrompt }): ReactNode {
  useInput((input, key) => {
    if (!key.ctrl && /^[yn]$/i.test(input)) prompt.reply(input.toLowerCase());
  });
  return <Text>y approve · n reject</Text>;
}

/** The rows that a prompt takes, its title included, where at most `most` are free. */
export const measurePromptHeight = (prompt: ScreenPrompt | undefined, most: number): number =>
  !prompt ? 0 : prompt.kind === 'choose' ? Math.min(prompt.choices.length + 1, most) : 2;

export function PromptBox({ prompt, rows }: { prompt: ScreenPrompt; rows: number }): ReactNode {
  useInput((_, key) => {
    if (key.escape) prompt.reply();
  });
  return (
    <Box flexDirection="column" height={rows}>
      <Text bold color="yellow" wrap="truncate-end">
        {stripControlCharacters(prompt.title).replaceAll('\n', ' ')}
      </Text>
      {prompt.kind === 'choose' && <Picker prompt={prompt} choices={prompt.choices} rows={rows - 1} />}
      {prompt.kind === 'type' && <LineInput prompt={prompt} />}
      {prompt.kind === 'approve' && <YesOrNo prompt={prompt} />}
    </Box>
  );
}
