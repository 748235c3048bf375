// Stands in for the bundled worker when tests run the gateway from its source.
import { register } from 'tsx/esm/api';

register();
await import('./main.ts');
