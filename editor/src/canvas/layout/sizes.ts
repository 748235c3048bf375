import type { StateView } from '../diagram.ts';
import type { Link } from '../links.ts';
import { GRID, type Size } from './geometry.ts';

// Sizes are computed, not measured, so that a layout needs no page. The components cut text to fit them.
export const CARD_WIDTH = 220;
export const ROW_HEIGHT = 20;
const LABEL_ROW = 16;
const LABEL_MAX_WIDTH = 200;
const CHARACTER_WIDTH = 6.7;
const ICON_WIDTH = 16;

/** Labels are set in a monospace font, where East Asian characters and emoji take two columns. */
const measureText = (text: string) =>
  [...text].reduce((sum, letter) => sum + (letter > '\u2e7f' ? 2 : 1), 0) * CHARACTER_WIDTH;

export function measureCard(card: StateView): Size {
  const rows = card.marks.length + card.folded.length + (card.limits ? 1 : 0);
  return { width: CARD_WIDTH, height: 60 + rows * ROW_HEIGHT };
}

export function measureLabel({ title, marks }: Link): Size {
  const widest = Math.max(measureText(title), ...marks.map((mark) => measureText(mark.text) + ICON_WIDTH));
  const width = Math.min(LABEL_MAX_WIDTH, Math.ceil((widest + 18) / GRID) * GRID);
  return { width, height: 6 + (1 + marks.length) * LABEL_ROW };
}
