import { MediaQuery } from 'svelte/reactivity';

const KEY = 'statewright.theme';
const systemIsDark = new MediaQuery('prefers-color-scheme: dark');
let chosen = $state(localStorage.getItem(KEY));

const ofSystem = () => (systemIsDark.current ? 'dark' : 'light');

export const theme = {
  get current(): 'light' | 'dark' {
    return chosen === 'light' || chosen === 'dark' ? chosen : ofSystem();
  },
  /** Switching back to the system's theme follows the system again. */
  toggle(): void {
    const next = theme.current === 'dark' ? 'light' : 'dark';
    chosen = next === ofSystem() ? null : next;
    if (chosen) localStorage.setItem(KEY, chosen);
    else localStorage.removeItem(KEY);
  },
};
