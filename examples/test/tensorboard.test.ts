import { readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { trainModel } from '@vtg/core';
import { f2g } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { runFolder } from '@vtg/pipeline/node';
import { expect, test } from 'vitest';
import { findPython } from '../../bench/speed/python.mjs';
import { folderWith } from '../../test/scratch.js';
import { run } from './run.js';

/** It prints every value as it is stored: by default, TensorBoard would sample them, and drop those of a repeated step. */
const READER = `
import json, sys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
log = EventAccumulator(sys.argv[1], size_guidance={"scalars": 0}, purge_orphaned_data=False).Reload()
print(json.dumps({tag: [[event.step, event.value] for event in log.Scalars(tag)] for tag in log.Tags()["scalars"]}))`;

const wave = (length, phase) => new Float32Array(length).map((_, at) => Math.sin(at * at + phase));
const inputs = {
  features: {
    location: 'memory',
    read: async (video) => ({ values: wave(20 * 4, Number(video)), steps: 20, dim: 4, step: 1, duration: 20 }),
  },
  text: {
    id: 'wave',
    dim: 2,
    encode: async (queries) => queries.map(() => ({ values: wave(6, 0), steps: 3, dim: 2 })),
  },
  train: [1, 2, 3, 4].map((id) => ({
    id,
    video: `${id}`,
    query: 'a',
    spans: [{ start: id, end: 9 }],
    origin: 'memory',
  })),
};

function create(options) {
  const prepare = async (batch, ctx) => {
    ctx.log('länge', batch.times[0].duration);
    return Object.getPrototypeOf(network).prepare.call(network, batch, ctx);
  };
  const network = Object.assign(f2g.create(options), { prepare });
  return network;
}

test("TensorBoard's reader finds each value of a run once, although the run was stopped twice", async () => {
  await useFastBackend({ threads: 1 });
  const folder = folderWith();
  const events = join(folder, 'events.out.tfevents.vtg');
  const logged = {};
  const log = (prefix, values, stage, step) => {
    for (const [name, value] of Object.entries(values)) {
      // Each of the three stages has six updates.
      logged[prefix + name] ??= new Map();
      logged[prefix + name].set(6 * (stage - 1) + step, Math.fround(value));
    }
  };
  const train = (afterUpdate, signal?) =>
    trainModel({
      definition: { ...f2g, create },
      inputs,
      settings: { model: { dim: 8, heads: 2 }, data: { batchSize: 1 }, trainer: { epochs: 2, minBatches: 1 } },
      out: runFolder(folder, { resume: true }),
      signal,
      onProgress({ stage, step, loss, rate, gradientNorm, losses, figures }) {
        log('update/', { loss, rate, 'gradient-norm': gradientNorm }, stage, step);
        log('losses/', losses, stage, step);
        log('figures/', figures, stage, step);
        afterUpdate(`${stage}.${step}`);
      },
      onEpoch: ({ stage, step, validation }) => log('validation/', validation, stage, step),
      onWarning() {},
    });

  const controller = new AbortController();
  await expect(train((at) => at === '2.2' && controller.abort('cancelled'), controller.signal)).rejects.toBe(
    'cancelled',
  );
  const [start, { ino }] = [readFileSync(events), statSync(events)];
  // A crash loses two updates that were not saved, and the end of the last append.
  await expect(train((at) => at === '3.5' && expect.fail('crashed'))).rejects.toThrow('crashed');
  truncateSync(events, statSync(events).size - 30);
  (await train(() => {})).model.dispose();

  const read = JSON.parse((await run(findPython(), ['-c', READER, folder])).stdout);
  expect(read).toEqual(Object.fromEntries(Object.entries(logged).map(([tag, values]) => [tag, [...values]])));
  const steps = (tag) => read[tag].map(([step]) => step);
  expect(steps('update/loss')).toEqual(Array.from({ length: 18 }, (_, at) => at + 1));
  expect([steps('figures/länge'), steps('validation/mIoU')]).toEqual([
    [13, 14, 15, 16, 17, 18],
    [15, 18],
  ]);
  // A TensorBoard that has the file open reads on.
  expect([readFileSync(events).subarray(0, start.length), statSync(events).ino]).toEqual([start, ino]);
});
