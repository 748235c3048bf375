export * from '../../client/src/index.ts';
export * from '../../client/src/tree/fingerprint.ts';
export * from '../../client/src/tree/saved-states.ts';
