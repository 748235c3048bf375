import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defaultClientConditions, defineConfig } from 'vite';

const gateway = process.env.STATEWRIGHT_GATEWAY_URL ?? 'http://127.0.0.1:3001';

export default defineConfig({
  plugins: [svelte()],
  resolve: { conditions: ['@statewright/source', ...defaultClientConditions] },
  build: {
    outDir: '../dist/editor',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
    rolldownOptions: { checks: { pluginTimings: false } },
  },
  server: { proxy: { '/api': { target: gateway }, '/mcp': { target: gateway } } },
});
