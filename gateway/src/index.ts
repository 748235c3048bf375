export { startGateway, type Gateway, type GatewayOptions } from './gateway.ts';
export { issueRecoveryLink } from './operations/recover-account.ts';
export { restoreBackup } from './operations/restore.ts';
export { ADMIN_TOKEN } from './people/credentials.ts';
export { issueKey } from './people/keys.ts';
export type { Services } from './services.ts';
export type { PocketBaseAddress } from './store/index.ts';
