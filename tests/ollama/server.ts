// A real Ollama on loopback with a real model. Both are fetched once, into .cache/ollama.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { findFreePort } from '@statewright/pocketbase';
import { vi } from 'vitest';
import { obtainProgram } from '../support/conda.ts';
import { ROOT } from '../support/stack.ts';

const CACHE = join(ROOT, '.cache', 'ollama');
const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const FILES = [
  'config.json',
  'tokenizer.json',
  'tokenizer_config.json',
  'special_tokens_map.json',
  'model.safetensors',
];

const withTools = readFileSync(new URL('Modelfile', import.meta.url), 'utf8');
/** Without the tags, Ollama takes a bare JSON object for a call, so a schema can force a real one. */
const TEMPLATES = { tools: withTools, 'json-tools': withTools.replace(/<\/?tool_call>/g, ''), bare: '' };

async function obtainWeights() {
  mkdirSync(join(CACHE, 'weights'), { recursive: true });
  for (const name of FILES) {
    const file = join(CACHE, 'weights', name);
    if (existsSync(file)) continue;
    const response = await fetch(
      `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${MODEL}/resolve/main/${name}`,
    );
    if (!response.ok) throw new Error(`${MODEL}/${name}: ${response.status}`);
    await pipeline(response.body, createWriteStream(`${file}.part`));
    renameSync(`${file}.part`, file);
  }
}

export async function startRealOllama() {
  await obtainWeights();
  const program = obtainProgram('ollama', {
    variable: 'OLLAMA_BIN',
    prefix: join(CACHE, 'env'),
    condaPackage: 'ollama=*=cpu*',
  });
  const host = `127.0.0.1:${await findFreePort()}`;
  const env = {
    PATH: process.env.PATH,
    HOME: CACHE,
    OLLAMA_HOST: host,
    OLLAMA_NO_CLOUD: '1',
    OLLAMA_MAX_QUEUE: '1',
  };
  const server = spawn(program, ['serve'], { env, stdio: 'ignore' });
  const stop = () => (server.kill(), once(server, 'exit'));
  try {
    await vi.waitFor(() => fetch(`http://${host}/api/tags`), { timeout: 60_000, interval: 200 });
    for (const [name, template] of Object.entries(TEMPLATES)) {
      // With more threads than free cores, llama.cpp all but stops.
      writeFileSync(join(CACHE, 'Modelfile'), `FROM ./weights\nPARAMETER num_thread 1\n${template}`);
      execFileSync(program, ['create', name], { env, cwd: CACHE, stdio: 'pipe' });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    url: `http://${host}`,
    stop,
    /** The GGUF file into which Ollama converted the weights. */
    findModelFile: () =>
      /^FROM (.+)$/m.exec(
        execFileSync(program, ['show', 'bare', '--modelfile'], { env, encoding: 'utf8' }),
      )[1],
    /** Ends the processes in which this server runs its models, as running out of memory would. */
    crashModels() {
      const { stdout } = spawnSync('pgrep', ['-P', String(server.pid)], { encoding: 'utf8' });
      for (const pid of stdout.match(/\d+/g) ?? []) process.kill(Number(pid), 'SIGKILL');
    },
  };
}
