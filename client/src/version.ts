import manifest from '../package.json' with { type: 'json' };

/** The build script fills in the build, which tells apart the clients of one version. */
export const CLIENT_VERSION = `${manifest.version}+${process.env.STATEWRIGHT_BUILD ?? 'source'}`;
