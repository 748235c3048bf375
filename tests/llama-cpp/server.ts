// A real llama.cpp server on loopback with a real model. Both are fetched once, into .cache/llama-cpp.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, linkSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findFreePort } from '@statewright/pocketbase';
import { expect, vi } from 'vitest';
import { startRealOllama } from '../ollama/server.ts';
import { obtainProgram } from '../support/conda.ts';
import { ROOT } from '../support/stack.ts';

const CACHE = join(ROOT, '.cache', 'llama-cpp');

/** llama.cpp's own converter needs PyTorch, so Ollama converts the weights. */
async function obtainModel() {
  const file = join(CACHE, 'smollm2.gguf');
  if (existsSync(file)) return file;
  const ollama = await startRealOllama();
  try {
    mkdirSync(CACHE, { recursive: true });
    linkSync(ollama.findModelFile(), file);
  } finally {
    await ollama.stop();
  }
  return file;
}

export async function startLlamaServer(key) {
  const program = obtainProgram('llama-server', {
    variable: 'LLAMA_SERVER_BIN',
    prefix: join(CACHE, 'env'),
    condaPackage: 'llama.cpp=*=cpu*',
  });
  const settings = {
    model: await obtainModel(),
    port: await findFreePort(),
    'api-key': key,
    'chat-template-file': join(ROOT, 'tests', 'llama-cpp', 'tools.jinja'),
    'ctx-size': 2048,
    parallel: 1,
    // With more threads than free cores, llama.cpp all but stops.
    threads: 1,
  };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(program, ['--jinja', ...args], {
    env: { PATH: process.env.PATH, HOME: CACHE, OMP_NUM_THREADS: '1' },
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  const stop = () => (server.kill(), exited);
  const url = `http://127.0.0.1:${settings.port}`;
  try {
    await vi.waitFor(async () => expect((await fetch(`${url}/health`)).status).toBe(200), {
      timeout: 120_000,
      interval: 200,
    });
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, stop };
}
