// How to start each peer. Some have several variants: all are timed, and the fastest counts.
import { join } from 'node:path';
import { findPython } from '../speed/python.mjs';
import { CACHE } from './cache.mjs';
import { exported, llamaCppLibrary, onnxRuntimeWeb } from './installs.mjs';

/** Holds the peer to the row's threads and instruction set. OpenBLAS is told its best kernels, lest it guess low. */
function environment({ threads, kernels, ourKernels }) {
  const avx2 = { ATEN_CPU_CAPABILITY: 'avx2', MKL_ENABLE_INSTRUCTIONS: 'AVX2', ONEDNN_MAX_CPU_ISA: 'AVX2' };
  return {
    OMP_NUM_THREADS: threads,
    MKL_NUM_THREADS: threads,
    OPENBLAS_NUM_THREADS: threads,
    ...(process.arch === 'x64' && { OPENBLAS_CORETYPE: ourKernels.startsWith('avx512') ? 'SkylakeX' : 'Haswell' }),
    ...(kernels === 'avx2' && avx2),
    PYTHONPATH: import.meta.dirname,
    TORCHINDUCTOR_CACHE_DIR: join(CACHE, 'inductor'),
  };
}

const inPython = (script, job) => ({
  command: findPython(),
  script: join(import.meta.dirname, script),
  job,
  env: environment(job),
});

/** The float32 graph is exact, so it is held to our own floor. What int8 costs ONNX Runtime is only shown. */
const onnxVariants = (job, start) =>
  ['float32', 'int8'].map((type) => ({
    ...start({ ...job, path: join(exported('onnx', job.options.model), `${type}.onnx`) }),
    variant: type,
    hasFloor: type === 'float32',
    spinsMs: 60,
  }));

function llamaCpp(job, build) {
  const files = { library: llamaCppLibrary(build), path: join(exported('gguf', job.options.model), 'q8_0.gguf') };
  return { ...inPython('run_llamacpp.py', { ...job, ...files }), variant: 'Q8_0', hasFloor: true };
}

/** The PyTorch twin of a row. It is also the reference for accuracy. */
export const twin = (job) => ({ ...inPython('../torch/twins.py', job), isTwin: true });

/**
 * From a row's job to its peer's variants, each as `startWorker` takes it. `spinsMs` is how long its idle threads stay
 * busy after a round, where that is long enough to slow the next side.
 */
export const PEERS = {
  torch: (job) => [twin(job)],
  torchCompile: (job) => [{ ...twin({ ...job, compile: true }), variant: 'torch.compile' }],
  onnxRuntime: (job) => onnxVariants(job, (variant) => inPython('run_onnxruntime.py', variant)),
  onnxRuntimeWeb: (job) =>
    onnxVariants({ ...job, installed: onnxRuntimeWeb() }, (variant) => ({
      command: process.execPath,
      script: join(import.meta.dirname, 'run-onnxruntime-web.mjs'),
      job: variant,
    })),
  llamaCppConda: (job) => [{ ...llamaCpp(job, 'conda'), spinsMs: 200 }],
  llamaCppNative: (job) => [llamaCpp(job, 'native')],
};
