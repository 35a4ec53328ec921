// The rows that count what a step asks of WebGPU. Counts are the same on any adapter, so a software one will do.
import { join } from 'node:path';
import { lavapipe } from '../peers/installs.mjs';
import { startWorker } from './worker.mjs';

/** On Linux a software driver is installed, unless one is named. Other systems have their own adapter. */
const driver = () =>
  process.platform === 'linux' && !process.env.VK_ICD_FILENAMES ? { VK_ICD_FILENAMES: lavapipe() } : {};

async function countSide(isPortable) {
  const script = join(import.meta.dirname, 'webgpu-side.mjs');
  const worker = startWorker({ command: process.execPath, script, job: { isPortable }, env: driver() });
  return worker.ready.finally(worker.stop);
}

async function countBoth() {
  const [fused, portable] = [await countSide(false), await countSide(true)];
  if (!(Math.abs(fused.loss / portable.loss - 1) < 1e-4))
    throw new Error(`The loss is ${fused.loss} with the fused kernels, and ${portable.loss} with the portable forms.`);
  return { description: fused.description, counts: { fused: fused.counts, portable: portable.counts } };
}

/** The rows share one count. */
let counted;

/** The row with the `counts` of both sides, and the `ratio` of the one that it names. */
export async function count(row) {
  counted ??= countBoth();
  const found = await counted;
  return { ...row, ...found, ratio: found.counts.fused[row.counted] / found.counts.portable[row.counted] };
}
