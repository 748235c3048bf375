import { basename, resolve } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { notFound, quoteText } from '../errors.ts';
import { packClient, packSdk } from './client-package.ts';

const EDITOR_POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; " +
  "base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/** For the page that shows a workflow's own HTML: scripts run, with no origin and no network. */
const FRAME_POLICY =
  "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; " +
  "img-src data: blob:; font-src data:; media-src data: blob:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'";

const FILE_PATH = /^\/(assets\/)?\w[\w.-]*\.\w+$/;
const NOT_A_PAGE = /^\/(api|mcp|health|metrics|assets|\.well-known)(\/|$)/;

const stripQuery = (url: string): string => url.replace(/\?.*/s, '');

/** Packs on the first request, and again after a failure. */
function createPackageSender(pack: () => Promise<Buffer>) {
  let packed: Promise<Buffer> | undefined;
  return async (_request: unknown, reply: FastifyReply) => {
    packed ??= pack().catch((error: unknown) => {
      packed = undefined;
      throw error;
    });
    return reply
      .type('application/gzip')
      .header('cache-control', 'no-cache')
      .send(await packed);
  };
}

export interface AssetOptions {
  /** The built editor. */
  editorDir?: string;
  /** The built programs, which teammates install from /client.tgz and /sdk.tgz. */
  clientDir?: string;
}

export async function serveAssets(
  app: FastifyInstance,
  { editorDir, clientDir }: AssetOptions,
): Promise<void> {
  await app.register(fastifyStatic, {
    serve: false,
    cacheControl: false,
    setHeaders(reply, path) {
      const isFrame = basename(path).toLowerCase() === 'frame.html';
      reply.header('content-security-policy', isFrame ? FRAME_POLICY : EDITOR_POLICY);
      // An empty list also stops what the policy cannot: WebRTC, and looking up or connecting to a host ahead of time.
      if (isFrame) reply.header('connection-allowlist', '();webrtc=block');
      reply.header('referrer-policy', 'no-referrer');
      reply.header(
        'cache-control',
        /[\\/]assets[\\/][^\\/]+$/.test(path) ? 'max-age=31536000, immutable' : 'no-cache',
      );
    },
  });
  if (clientDir) {
    const sendClient = createPackageSender(() => packClient(clientDir));
    app.get('/client.tgz', sendClient).get('/client-:build(^\\w+).tgz', sendClient);
    app.get(
      '/sdk.tgz',
      createPackageSender(() => packSdk(clientDir)),
    );
  }

  if (editorDir) {
    app.get('/*', ({ url }, reply) => {
      const path = stripQuery(url);
      if (FILE_PATH.test(path)) return reply.sendFile(path, resolve(editorDir));
      return NOT_A_PAGE.test(path) ? reply.callNotFound() : reply.sendFile('index.html', resolve(editorDir));
    });
  }
  app.setNotFoundHandler(({ method, url }) => {
    throw notFound(`route ${method} ${quoteText(stripQuery(url))}. /api/openapi.json lists them all`);
  });
}
