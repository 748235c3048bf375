import type { Card } from '../diagram.ts';
import type { Link } from '../links.ts';
import { GRID, type Size } from './geometry.ts';

// Sizes are computed, not measured, so that a layout needs no page. The components cut text to fit them.
export const CARD_WIDTH = 220;
export const ROW = 20;
const LABEL_ROW = 16;
const LABEL_MAX_WIDTH = 200;
const CHARACTER = 6.7;
const ICON = 16;

/** Labels are set in a monospace font, where East Asian characters and emoji take two columns. */
const textWidth = (text: string) =>
  [...text].reduce((sum, letter) => sum + (letter > '\u2e7f' ? 2 : 1), 0) * CHARACTER;

export function cardSize(card: Card): Size {
  const rows = card.marks.length + card.folded.length + (card.limits ? 1 : 0);
  return { width: CARD_WIDTH, height: 60 + rows * ROW };
}

export function labelSize({ title, marks }: Link): Size {
  const widest = Math.max(textWidth(title), ...marks.map((mark) => textWidth(mark.text) + ICON));
  const width = Math.min(LABEL_MAX_WIDTH, Math.ceil((widest + 18) / GRID) * GRID);
  return { width, height: 6 + (1 + marks.length) * LABEL_ROW };
}
