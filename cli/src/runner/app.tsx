import type { LineTone } from '@statewright/agent';
import { Box, render, Text, useInput, useStdout, type TextProps } from 'ink';
import { useEffect, useState, useSyncExternalStore, type ReactNode } from 'react';
import { wrapLine, packStateRows } from './layout.ts';
import { measurePromptHeight, PromptBox } from './prompts.tsx';
import type { Screen, ScreenView } from './screen.ts';

const STYLES: Record<LineTone, TextProps> = {
  plain: {},
  dim: { dimColor: true },
  state: { color: 'cyan', bold: true },
  good: { color: 'green' },
  bad: { color: 'red' },
  waiting: { color: 'yellow' },
};
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const STATE_ROWS = 3;
/** The title, two rules and the keys. */
const FIXED_ROWS = 4;
const [ENTER_SCREEN, LEAVE_SCREEN] = ['\x1b[?1049h\x1b[H', '\x1b[?1049l'];

function useTerminalSize(): { columns: number; rows: number } {
  const { stdout } = useStdout();
  const subscribe = (changed: () => void) => {
    stdout.on('resize', changed);
    return () => void stdout.off('resize', changed);
  };
  const columns = useSyncExternalStore(subscribe, () => stdout.columns || 80);
  // Ink clears the whole terminal for each frame that fills its last row.
  const rows = useSyncExternalStore(subscribe, () => (stdout.rows || 24) - 1);
  return { columns, rows };
}

function Spinner(): ReactNode {
  const [frame, setFrame] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setFrame((now) => now + 1), 200);
    return () => clearInterval(timer);
  }, []);
  return <Text color="cyan">{SPINNER[frame % SPINNER.length]} </Text>;
}

function StateName({ name, view }: { name: string; view: ScreenView }): ReactNode {
  if (name === view.current) return <Text color="cyan" inverse bold>{` ● ${name} `}</Text>;
  return view.visited.includes(name) ? <Text>{` ✓ ${name} `}</Text> : <Text dimColor>{` ○ ${name} `}</Text>;
}

function describeKeys({ prompt, ended, current }: ScreenView): string {
  const escape = current === undefined ? 'esc quit' : 'esc pause';
  if (prompt?.kind === 'choose') return `↑↓ choose · enter select · ${escape}`;
  if (prompt?.kind === 'type') return `enter send · ${escape}`;
  return `↑↓ pgup pgdn scroll · ${prompt ? escape : ended ? 'q quit' : 'q stop'}`;
}

function App({ screen, quit }: { screen: Screen; quit(): void }): ReactNode {
  const view = useSyncExternalStore(screen.subscribe, () => screen.view);
  const { columns, rows } = useTerminalSize();
  /** The first row shown, or nothing to follow the end. */
  const [top, setTop] = useState<number>();
  const { prompt } = view;
  const states = packStateRows(view.states, view.current, columns, STATE_ROWS);
  const free = Math.max(rows - FIXED_ROWS - states.length, 3);
  const promptRows = measurePromptHeight(prompt, free);
  const height = free - promptRows;
  const log = view.lines.flatMap((line) => wrapLine(line, columns));
  const last = Math.max(log.length - height, 0);
  const first = Math.min(top ?? last, last);

  useInput((input, key) => {
    if ((key.ctrl && input === 'c') || (input === 'q' && !prompt)) return quit();
    if (prompt?.kind === 'choose') return;
    const by = key.upArrow
      ? -1
      : key.downArrow
        ? 1
        : key.pageUp
          ? -height
          : key.pageDown
            ? height
            : key.home
              ? -Infinity
              : key.end
                ? Infinity
                : 0;
    if (by !== 0) setTop((now = last) => (now + by >= last ? undefined : Math.max(now + by, 0)));
  });

  const below = last - first;
  return (
    <Box flexDirection="column" width={columns}>
      <Text wrap="truncate-end">
        <Text bold>{view.title}</Text>
        {view.model && <Text dimColor>{`  model: ${view.model}`}</Text>}
      </Text>
      {states.map((row, index) => (
        <Text key={index} wrap="truncate-end">
          {row.map((name) => (
            <StateName key={name} name={name} view={view} />
          ))}
        </Text>
      ))}
      <Text dimColor>{'─'.repeat(columns)}</Text>
      <Box flexDirection="column" height={free}>
        {log.slice(first, first + height).map(({ tone, text }, index) => (
          <Text key={index} wrap="truncate-end" {...STYLES[tone]}>
            {text || ' '}
          </Text>
        ))}
        {prompt && <PromptBox key={prompt.id} prompt={prompt} rows={promptRows} />}
      </Box>
      <Text dimColor>{(below > 0 ? `── ${below} more below ` : '').padEnd(columns, '─')}</Text>
      <Box justifyContent="space-between" height={1}>
        <Text wrap="truncate-end">
          {!view.ended && !prompt && <Spinner />}
          {view.status}
        </Text>
        <Text dimColor wrap="truncate-end">
          {describeKeys(view)}
        </Text>
      </Box>
    </Box>
  );
}

/** Takes over the terminal until the function that it returns is called. */
export function showScreen(screen: Screen, quit: () => void): () => void {
  process.stdout.write(ENTER_SCREEN);
  const app = render(<App screen={screen} quit={quit} />, { exitOnCtrlC: false });
  return () => {
    app.unmount();
    process.stdout.write(LEAVE_SCREEN);
  };
}
