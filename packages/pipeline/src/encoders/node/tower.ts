import type { WeightType } from '@vtg/core';
import { naming, roundToHalf } from '@vtg/core/internal';
import { loadVisionTower, type VisionTower } from '@vtg/models';
import { describeVisionTower, expectedDtype, OnDemand, type StepLayout } from '@vtg/models/internal';
import { ensureBackend } from '../backend.js';
import type { RuntimeOptions } from '../options.js';
import type { Tower } from '../tower.js';
import { fromModelFiles, namingModel } from './language-model.js';

/** The most tokens of one step, in a model that takes pictures of any size. SmolVLM2-256M always has this many. */
const MOST_STEP_TOKENS = 64;

interface Step {
  readonly pixels: Uint8Array;
  readonly layout: StepLayout;
}

async function runStep(tower: VisionTower, { pixels, layout }: Step): Promise<Float32Array> {
  const { width, height, framesPerStep } = layout;
  const length = pixels.length / framesPerStep;
  const frames = Array.from({ length: framesPerStep }, (_, at) => pixels.subarray(at * length, (at + 1) * length));
  const { values, deepstack } = await tower.encode(frames.map((frame) => ({ pixels: frame, width, height, time: 0 })));
  const levels = new Float32Array((1 + deepstack.length) * values.length);
  for (const [at, level] of [values, ...deepstack].entries()) levels.set(level, at * values.length);
  return naming(`the tokens of ${tower.id}`, () => roundToHalf(levels));
}

/**
 * Opens the tower of SmolVLM2 or Qwen3-VL, by a name on the hub or a folder. It reads only the configuration.
 *
 * @param storedDtype - The type of earlier work. It takes the place of the default.
 */
export async function openTower(model: string, options: RuntimeOptions, storedDtype?: WeightType): Promise<Tower> {
  const { files, id, dim, deepstack, layoutFor } = await fromModelFiles(model, options, async (files) => ({
    files,
    ...(await describeVisionTower(files)),
  }));
  const dtype = options.dtype ?? storedDtype ?? (await expectedDtype());
  const network = new OnDemand<Step, Float32Array>(async (signal) => {
    await ensureBackend(options);
    const tower = await namingModel(model, loadVisionTower(files, { dtype, signal }), signal);
    return { run: async ([step]) => [await runStep(tower, step)], dispose: () => tower.dispose() };
  });
  return {
    id,
    location: files.location,
    dtype,
    dim,
    levels: 1 + deepstack,
    layoutFor: (picture) => layoutFor(picture, MOST_STEP_TOKENS),
    encodeStep: async (pixels, layout, signal) => (await network.run([{ pixels, layout }], signal))[0],
    unload: () => network.unload(),
  };
}
