import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { Block, run, valuesOf } from './small-run.js';

test.each([1, 3])(
  'a run with dropout, clipping and %i batches to an update agrees with the CPU',
  async (accumulate) => {
    async function trainOn(backend) {
      await tf.setBackend(backend);
      const before = tf.memory().numTensors;
      const [model, log] = [new Block(), []];
      const onProgress = ({ step, loss, gradientNorm, figures }) => log.push(step, loss, gradientNorm, figures.largest);
      const { weights, moments } = await run(model, { settings: { accumulate }, onProgress });
      model.dispose();
      expect(tf.memory().numTensors).toBe(before);
      return [...log, ...valuesOf(weights), ...valuesOf(moments)];
    }
    const expected = await trainOn('cpu');
    expectClose(await trainOn('webgpu'), expected);
  },
);
