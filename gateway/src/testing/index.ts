export { createAgent, ROOT, tool } from './agent.ts';
export { ADMIN, PASSWORD, startTestGateway, type TestGateway } from './gateway.ts';
