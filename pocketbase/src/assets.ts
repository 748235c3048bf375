import { fileURLToPath } from 'node:url';

const bundled = !import.meta.url.endsWith('.ts');

/** The folder that holds go.mod, the migrations and the hooks: this package, or its copy beside the bundle. */
export const ASSETS = fileURLToPath(new URL(bundled ? 'pocketbase' : '..', import.meta.url));
