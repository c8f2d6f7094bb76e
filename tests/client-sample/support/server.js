import { spawn } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';

import { buildFolder, scratchFile, until } from './project.js';

const sanitizerOptions = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name.endsWith('SAN_OPTIONS')),
);

export function signToken(secret, claims) {
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const exp = Math.floor(Date.now() / 1000) + 600;
  const signed = `${encode({ alg: 'HS256', typ: 'JWT' })}.${encode({ room: 'default', exp, ...claims })}`;
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}

/** The real `fulcrum serve`, on loopback, until the test ends. `scene` is a game's name or an object. */
export async function startServer(test, scene, env = {}) {
  const path = typeof scene === 'string' ? scene : scratchFile('scene.json', JSON.stringify(scene));
  const flags = ['--bind', '127.0.0.1', '--port', '0', '--threads', '1'];
  let child;
  const running = () => child.exitCode === null && child.signalCode === null;

  const server = {
    // The server picks a free one, and a restart takes the same.
    port: 0,
    get url() {
      return `http://127.0.0.1:${server.port}/`;
    },
    async start() {
      let log = '';
      const args = ['serve', path, ...flags, '--http-port', `${server.port}`];
      child = spawn(join(buildFolder, 'bin/fulcrum'), args, {
        env: { ...sanitizerOptions, ...env },
      });
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
      await until('the server is ready', () => {
        if (!running()) throw new Error(`the server exited: ${log}`);
        const announced = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(log);
        if (!announced) return false;
        server.port = Number(announced[1]);
        return fetch(`${server.url}readyz`).then(
          ({ ok }) => ok,
          () => false,
        );
      });
    },
    async kill() {
      if (!running()) return;
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
  };
  test.after(() => server.kill());
  await server.start();
  return server;
}

/** A server with a room of a bundled game, opened with `params` and any other `settings`. */
export async function startMatch(test, game, params, settings = {}) {
  const token = 'an-admin-token-of-thirty-two-bytes';
  const { url } = await startServer(test, 'door', { FULCRUM_ADMIN_TOKEN: token });
  const call = async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}` };
    const answer = await fetch(`${url}v1/${path}`, { method, headers, body: JSON.stringify(body) });
    if (!answer.ok) throw new Error(await answer.text());
    return answer.status === 204 ? undefined : answer.json();
  };
  await call('POST', 'rooms', { name: 'match', scene: game, params, ...settings });
  return {
    url,
    room: 'match',
    call: (method, path, body) => call(method, `rooms/match${path}`, body),
  };
}

/** No gravity and no floor: each player has a free ball of 1 kg. */
export const emptySpace = {
  gravity: [0, 0, 0],
  bodies: [],
  player: {
    body: { shape: { type: 'sphere', radius: 0.5 }, mass: 1 },
    spawn_points: [
      [0, 0, 0],
      [0, 5, 0],
      [0, 10, 0],
    ],
    controller: { type: 'direct', max_force: 200, max_torque: 50, max_impulse: 20 },
  },
};
