import '@fontsource-variable/inter/wght.css';
import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import { mount } from 'svelte';
import { config } from 'zod/v4/core';
import App from './shell/App.svelte';

// The content security policy forbids `eval`, which zod would otherwise try when the engine loads.
config({ jitless: true });

mount(App, { target: document.body });
