// AdamW over all weights at once. A shader binds few buffers, so the weights lie side by side in one, a slab, as do their
// moments. The new tensors are views of new slabs, so from the second update on only the gradients must be gathered.
import type { FusedKernels } from '@vtg/core/internal';
import { sizeOf, type Tensor } from '../../runtime/launch.js';
import { ALIGNMENT, roundUp } from '../commands.js';
import type { GpuFused, GpuLauncher } from '../launcher.js';
import type { Memory } from '../program.js';
import { sumRows } from './column-sums.js';
import { acrossLanes } from './snippets.js';

type Steps = FusedKernels['VtgAdamWAll']['attrs'];

/** Every device lets a shader bind 8 buffers, and one is the slab. */
const SOURCES = 7;

/** The workgroups that sum the squares of a slab, and their size. */
const [SQUARE_GROUPS, SQUARE_LANES] = [64, 256];

/** A weight's place in its slab. Its moments lie at twice its `start` in theirs. */
interface Slot {
  /** Its number among all the weights. */
  readonly at: number;
  readonly size: number;
  readonly start: number;
  readonly end: number;
}

/** Shares the weights among as few slabs as the device's limit allows. */
function slabsOf(sizes: readonly number[], mostBytes: number): Slot[][] {
  const slabs: Slot[][] = [];
  let start = Infinity;
  for (const [at, size] of sizes.entries()) {
    const room = roundUp(Math.max(size, 1), ALIGNMENT / 4);
    if (8 * (start + room) > mostBytes) [slabs[slabs.length], start] = [[], 0];
    slabs[slabs.length - 1].push({ at, size, start, end: start + room });
    start += room;
  }
  return slabs;
}

const lengthOf = (slots: readonly Slot[]): number => slots[slots.length - 1].end;

/** Copies tensors into a new slab, with zeros between them. `copies` is 2 for moments. */
function gather(launcher: GpuLauncher, slots: readonly Slot[], tensors: readonly Tensor[], copies: number): Tensor {
  const slab = launcher.allocate([copies * lengthOf(slots)]);
  for (let first = 0; first < slots.length; first += SOURCES) {
    const some = slots.slice(first, first + SOURCES);
    const [inputs, sizes]: [Record<string, Tensor>, Record<string, number>] = [{}, {}];
    let body = 'let at = p.start0 + i; var value = 0.0;';
    for (let source = 0; source < SOURCES; source++) {
      // A shorter list repeats its last tensor, so that one shader serves all.
      const { at, start, size } = some[Math.min(source, some.length - 1)];
      inputs[`source${source}`] = tensors[at];
      sizes[`start${source}`] = copies * start;
      sizes[`size${source}`] = copies * size;
      body += `\nif (at - p.start${source} < p.size${source}) { value = source${source}[at - p.start${source}]; }`;
    }
    const count = copies * (lengthOf(some) - some[0].start);
    launcher.run({
      name: 'gather weights',
      outputs: { slab },
      inputs,
      sizes,
      count,
      body: `${body}\nslab[at] = value;`,
    });
  }
  return slab;
}

/** The slab in which the last update left these tensors, or else a new one. */
function slabOf(launcher: GpuLauncher, slots: readonly Slot[], tensors: readonly Tensor[], copies: number): Memory {
  const places = slots.map(({ at }) => launcher.runtime.place(tensors[at].dataId));
  const [{ buffer }, size] = [places[0], 4 * copies * lengthOf(slots)];
  const isInPlace = places.every(
    (place, at) => place.buffer === buffer && place.offset === 4 * copies * slots[at].start,
  );
  return isInPlace && size <= buffer.size ? { buffer, offset: 0, size } : gather(launcher, slots, tensors, copies);
}

function sumOfSquares(launcher: GpuLauncher, slabs: readonly Tensor[]): Tensor {
  const partial = launcher.allocate([slabs.length * SQUARE_GROUPS]);
  for (const [at, slab] of slabs.entries())
    launcher.run({
      name: 'sum of squares',
      outputs: { partial },
      inputs: { slab: { memory: slab, type: 'vec4f' } },
      sizes: { quads: slab.shape[0] / 4, first: at * SQUARE_GROUPS },
      count: SQUARE_GROUPS,
      lanes: SQUARE_LANES,
      declarations: acrossLanes(SQUARE_LANES),
      body: `
        var sum = 0.0;
        for (var at = group * LANES + lane; at < p.quads; at += p.count * LANES) { sum += dot(slab[at], slab[at]); }
        sum = sumOfLanes(sum, lane);
        if (lane == 0) { partial[p.first + group] = sum; }`,
    });
  return sumRows(launcher, [], partial);
}

const SLOT = 'struct Slot { start: u32, size: u32, shrink: f32, rate: f32, squareCorrection: f32 }';

/** The slots as WGSL's `array<Slot>`. */
function tableOf(slots: readonly Slot[], { each, beta1, beta2 }: Steps): Uint32Array {
  const words = new Uint32Array(5 * slots.length);
  const floats = new Float32Array(words.buffer);
  for (const [row, { at, start, size }] of slots.entries()) {
    const { rate, weightDecay, step } = each[at];
    words.set([start, size], 5 * row);
    floats.set([1 - rate * weightDecay, rate / (1 - beta1 ** step), 1 / (1 - beta2 ** step)], 5 * row + 2);
  }
  return words;
}

const UPDATE = `
  var low = 0u;
  var high = p.slots;
  while (high - low > 1) {
    let middle = (low + high) / 2;
    if (slots[middle].start <= i) { low = middle; } else { high = middle; }
  }
  let slot = slots[low];
  if (i - slot.start >= slot.size) { return; }
  let at = slot.start + i;
  var weight = weights[i];
  var mean = moments[at];
  var square = moments[at + slot.size];
  let isFinite = (bitcast<u32>(squares[0]) & 0x7f800000) != 0x7f800000;
  if (isFinite || p.isGuarded == 0) {
    var scale = p.gradientScale;
    if (p.clip > 0) { scale *= min(1, p.clip / (sqrt(squares[0]) * p.gradientScale + 1e-6)); }
    let gradient = gradients[i] * scale;
    mean = mean * p.beta1 + gradient * p.rest1;
    square = square * p.beta2 + gradient * gradient * p.rest2;
    weight = weight * slot.shrink - slot.rate * mean / (sqrt(square * slot.squareCorrection) + p.epsilon);
  }
  newWeights[i] = weight;
  newMoments[at] = mean;
  newMoments[at + slot.size] = square;`;

export const adamwAll: GpuFused<'VtgAdamWAll'> = {
  name: 'VtgAdamWAll',
  forward(launcher, inputs, steps) {
    const { each, beta1, beta2, epsilon, gradientScale, clip } = steps;
    const [weights, gradients, moments] = (['weight', 'gradient', 'moments'] as const).map((kind) =>
      each.map((_, at) => inputs[`${kind}${at}`]),
    );
    const sizes = weights.map(({ shape }) => sizeOf(shape));
    const wrong = sizes.findIndex(
      (size, at) => sizeOf(gradients[at].shape) !== size || sizeOf(moments[at].shape) !== 2 * size,
    );
    if (wrong >= 0)
      throw new RangeError(
        `AdamW: a [${weights[wrong].shape}] weight has a [${gradients[wrong].shape}] gradient and [${moments[wrong].shape}] moments.`,
      );
    const slabs = slabsOf(sizes, launcher.runtime.mostBytes);
    const gathered = slabs.map((slots) => gather(launcher, slots, gradients, 1));
    const squares = sumOfSquares(launcher, gathered);
    const results: Tensor[] = [];
    for (const [slab, slots] of slabs.entries()) {
      const count = lengthOf(slots);
      const [newWeights, newMoments] = [launcher.allocate([count]), launcher.allocate([2 * count])];
      launcher.run({
        name: 'AdamW',
        outputs: { newWeights, newMoments },
        inputs: {
          weights: slabOf(launcher, slots, weights, 1),
          moments: slabOf(launcher, slots, moments, 2),
          gradients: gathered[slab],
          squares,
          slots: { memory: launcher.borrow(tableOf(slots, steps)), type: 'Slot' },
        },
        sizes: { slots: slots.length, isGuarded: Number(clip !== undefined) },
        floats: { beta1, beta2, rest1: 1 - beta1, rest2: 1 - beta2, epsilon, gradientScale, clip: clip ?? 0 },
        count,
        declarations: SLOT,
        body: UPDATE,
      });
      for (const { at, start } of slots) {
        results[at] = launcher.view(newWeights, start, weights[at].shape);
        results[each.length + at] = launcher.view(newMoments, 2 * start, moments[at].shape);
      }
    }
    return [...results, squares];
  },
};
