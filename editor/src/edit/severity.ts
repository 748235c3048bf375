import type { Finding } from '@statewright/engine/internal';
import type { Tone } from '../ui/tone.ts';

export const SEVERITY_TONES: Record<Finding['severity'], Tone> = {
  error: 'danger',
  warning: 'waiting',
  notice: 'neutral',
};
