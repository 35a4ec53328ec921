// The command under Open MPI's own launcher. ranks.test.ts covers the models, with threads for ranks.
import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { decodeCheckpoint } from '@vtg/core';
import { runFolder } from '@vtg/pipeline/node';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { TWO_HOSTS } from '../../../bench/ranks/launch.mjs';
import { expectClose } from '../../../test/close.js';
import { bindMpi } from '../src/node/mpi-library.js';
import { generatedCase } from './generated-case.js';
import { BIN, spawnVtg, vtg } from './run-vtg.js';

afterEach(() => vi.unstubAllEnvs());

const MPIRUN = ['mpirun', '--allow-run-as-root', '--oversubscribe'];
const VTG = [process.execPath, BIN];
const canMakeHosts = spawnSync('unshare', ['--net', '--mount', 'ip', 'link', 'add', 'type', 'veth']).status === 0;

async function launch([command, ...words], env = {}) {
  const running = promisify(execFile)(command, words, { env: { ...process.env, ...env } });
  const { code = 0, stdout, stderr } = await running.catch((error) => error);
  return { code, printed: stdout + stderr };
}

function expectSameWeights(run, other) {
  const [found, wanted] = [run, other].map((one) => decodeCheckpoint(readFileSync(join(one, 'model.safetensors'))));
  for (const [path, { values }] of Object.entries(wanted.weights))
    expectClose(found.weights[path].values, values, 1e-4, path);
}

/** 30 queries make five batches, so four epochs make 20 updates. ranks.test.ts explains the epsilon. */
const TWENTY_UPDATES = { epochs: 4, set: ['batchSize=7', 'epsilon=1e-4', 'select=last'] };

/** VSLNet, whose rank 1 sends itself `$SIGNAL` once the run has come as far as `$PROGRESS`. */
const SIGNALLING_MODEL = `
import { setTimeout } from 'node:timers/promises';
import { vslnet } from '@vtg/core';
const { OMPI_COMM_WORLD_RANK: rank, SIGNAL, PROGRESS } = process.env;
async function prepare(_, { progress }) {
  if (rank !== '1' || progress !== Number(PROGRESS)) return;
  process.kill(process.pid, SIGNAL);
  await setTimeout(300);
}
const create = (options) => Object.assign(vslnet.create({ ...options, dim: 8, heads: 2, convolutions: 1 }), { prepare });
export default { kind: 'signalling', version: 1, create };
`;

test(`two ranks ${canMakeHosts ? 'on two hosts ' : ''}train each seed as one process does, and one of them prints`, async () => {
  const { train, file } = await generatedCase();
  const flags = { ...TWENTY_UPDATES, seed: '0,1', threads: null };
  mkdirSync(file('first-host'));
  const launcher = canMakeHosts ? TWO_HOSTS : [...MPIRUN, '-n', '2'];
  const words = [...launcher, ...VTG, ...train({ ...flags, out: file('first-host/run') })];
  const { code, printed } = await launch(words, { HIDDEN: file('first-host') });
  expect([code, printed.match(/Using 2 ranks|Epoch 4\/4|of 2 seeds/g)?.length], printed).toEqual([0, 5]);
  await vtg(train(flags));
  for (const seed of ['seed-0', 'seed-1']) expectSameWeights(file(`first-host/run/${seed}`), file(`run/${seed}`));
});

test('a run survives a rank that is interrupted and one that is killed, and goes on with any number of ranks', async () => {
  const { train, file } = await generatedCase();
  writeFileSync(file('model.mjs'), SIGNALLING_MODEL);
  const flags = { ...TWENTY_UPDATES, model: file('model.mjs') };
  const resume = ['train', '--resume', '--out', file('run')];

  const stopped = await launch([...MPIRUN, '-n', '2', ...VTG, ...train(flags)], { SIGNAL: 'SIGTERM', PROGRESS: '0.1' });
  expect(stopped).toEqual({ code: 1, printed: expect.stringMatching(/The run is saved.*Rank 1 was told to stop/s) });
  const killed = await launch([...MPIRUN, '-n', '3', ...VTG, ...resume], { SIGNAL: 'SIGKILL', PROGRESS: '0.6' });
  expect(killed).toEqual({ code: 137, printed: expect.stringMatching(/Using 3 ranks.*Going on from update 3\./s) });
  expect(await vtg(resume)).toContain('Going on from update 10.');
  await vtg(train({ ...flags, out: file('unbroken') }));
  expectSameWeights(file('run'), file('unbroken'));
});

test("rank 0 reports another rank's error, once", async () => {
  const { train, file } = await generatedCase();
  const rank = (flags) => ['-n', '1', ...VTG, ...train(flags)];
  const { code, printed } = await launch([...MPIRUN, ...rank(), ':', ...rank({ train: file('absent.jsonl') })]);
  expect([code, printed.match(/^vtg: .*/gm)]).toEqual([1, [expect.stringMatching(/^vtg: Rank 1: .*absent\.jsonl/)]]);
  expect(existsSync(file('run'))).toBe(false);
});

describe('several copies never train into one folder', () => {
  test.each([
    ['without Open MPI', 'libabsent.so', /2 processes, but libabsent.so cannot be loaded.*apt install openmpi-bin/],
    ["under another MPI's launcher", '', /2 processes, but Open MPI knows of 1\. .*VTG_MPI=off/],
  ])('%s', async (_, library, message) => {
    const { train, file } = await generatedCase();
    vi.stubEnv('PMI_SIZE', '2');
    vi.stubEnv('VTG_MPI_LIBRARY', library);
    expect(await spawnVtg(train())).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect(existsSync(file('run'))).toBe(false);
  });

  test('without the binding', async () => {
    vi.doMock('koffi', () => Promise.reject(new Error('not installed')));
    await expect(bindMpi()).rejects.toThrow('npm install koffi');
  });

  test('from a program that was not given its ranks, unless the runs are said to be separate', async () => {
    const { file } = await generatedCase();
    vi.stubEnv('OMPI_COMM_WORLD_SIZE', '4');
    await expect(runFolder(file('run')).open()).rejects.toThrow(/4 processes.*ranks: await openMpi\(\)/);
    vi.stubEnv('VTG_MPI', 'off');
    using files = await runFolder(file('run')).open();
    expect(files.locate('log.jsonl')).toBe(file('run/log.jsonl'));
  });
});
