// Workers on two hosts: each has a network namespace of its own, and reaches the database over a veth pair. One host loses
// its link for a while. It needs Linux, root and iproute2.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startPostgres } from '../../test/postgres.mjs';
import { vtg } from '../command.mjs';
import { dataFile } from '../find/data.mjs';

const PIPELINE = join(import.meta.dirname, '../../packages/pipeline');
const REELS = Array.from({ length: 20 }, (_, at) => dataFile(`reels/videos/test-${`${at}`.padStart(2, '0')}.mp4`));
/** A tiny model will do, since only the sharing of the work is in question. */
const FLAGS = { clip: join(PIPELINE, 'test/fixtures/tiny-clip'), step: 2, threads: 1 };
const LEASE = 5;

const HOSTS = [1, 2].map((at) => ({ name: `vtg${process.pid}w${at}`, near: `10.231.${at}.1`, far: `10.231.${at}.2` }));

const ip = (line) => execFileSync('ip', line.split(' '));

function connect({ name, near, far }) {
  ip(`link add ${name} type veth peer name eth0 netns ${name}`);
  ip(`address add ${near}/30 dev ${name}`);
  ip(`link set ${name} up`);
  ip(`-n ${name} address add ${far}/30 dev eth0`);
  ip(`-n ${name} link set eth0 up`);
}

async function run(server) {
  const [alone, shared] = [await server.newDatabase('alone'), await server.newDatabase('shared')];
  await vtg(['library', 'add', ...REELS], { ...FLAGS, db: alone });
  await vtg(['library', 'add', ...REELS], { ...FLAGS, db: shared, queue: true });
  const command = [
    process.execPath,
    join(PIPELINE, 'bin/vtg.js'),
    'library',
    'work',
    '--until-empty',
    '--threads',
    '1',
  ];
  const workers = HOSTS.map(({ name, near }) =>
    promisify(execFile)('ip', ['netns', 'exec', name, ...command, '--lease', `${LEASE}`], {
      env: { ...process.env, VTG_DB: server.urlOf('shared', near) },
    }),
  );
  await once(workers[1].child.stdout, 'data');
  ip(`link set ${HOSTS[1].name} down`);
  await setTimeout(2000 * LEASE);
  ip(`link set ${HOSTS[1].name} up`);

  const added = (await Promise.all(workers)).map(({ stdout }) => stdout.match(/(?<=^Added ).*/gm));
  assert.deepEqual(added.flat().sort(), REELS);
  const answerOf = async (db) => (await vtg(['library', 'find', 'red'], { db, json: true, top: 20 })).output;
  assert.equal(await answerOf(shared), await answerOf(alone));
  const counts = added.map(({ length }) => length).join(' and ');
  console.log(`The two hosts finished ${counts} videos, each once, and the answers are those of one process.`);
}

export async function workAcrossHosts() {
  const made = [];
  try {
    for (const host of HOSTS) {
      ip(`netns add ${host.name}`);
      made.push(host.name);
      connect(host);
    }
    const addresses = ['127.0.0.1', ...HOSTS.map(({ near }) => near)];
    const server = await startPostgres({ settings: { listen_addresses: addresses.join() } });
    await run(server).finally(() => server.remove());
  } finally {
    for (const name of made) ip(`netns delete ${name}`);
  }
}
