import manifest from '../package.json' with { type: 'json' };

export const VERSION = manifest.version;

/** Tells apart the builds of one version. The build script fills it in. */
export const BUILD = process.env.STATEWRIGHT_BUILD ?? 'source';
