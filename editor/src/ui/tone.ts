export type Tone = 'neutral' | 'accent' | 'active' | 'waiting' | 'success' | 'danger';
