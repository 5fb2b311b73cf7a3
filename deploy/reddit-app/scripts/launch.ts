import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

const HEADERS = { 'devvit-subreddit': 't5_test', 'devvit-subreddit-name': 'test', 'devvit-app': 'nativelike' };
const PATIENCE = 100_000;

/** Starts the built server on a free port, and stops it after its first answer, which is returned with its status. */
export async function firstAnswer(): Promise<[number | undefined, string]> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const env = { ...process.env, WEBBIT_PORT: String(port) };
  const server = spawn(process.execPath, ['dist/server/index.cjs'], { env, stdio: 'inherit', timeout: PATIENCE });
  try {
    while (server.exitCode === null && !server.signalCode) {
      // Not fetch, which the test harness replaces.
      const sent = request(`http://127.0.0.1:${port}/internal/form/close`, { method: 'POST', headers: HEADERS });
      const [response] = (await once(sent.end('{}'), 'response').catch(() => [])) as IncomingMessage[];
      if (response) return [response.statusCode, await text(response)];
      await setTimeout(20);
    }
    throw new Error('the server ended without an answer');
  } finally {
    server.kill();
  }
}
