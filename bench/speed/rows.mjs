const HERO = {
  dim: 64,
  heads: 4,
  dropout: 0.35,
  kernelSize: 7,
  blockSize: 8,
  elasticity: 0.1,
  relevanceWeight: 1,
  consistencyWeight: 2,
};
const F2G = { dim: 64, heads: 4, dropout: 0.2, sigregWeight: 0.95 };
const LANGUAGE = { model: 'HuggingFaceTB/SmolLM2-135M-Instruct', rank: 16, alpha: 32, answer: 8, written: 32 };
const SIGLIP = { model: 'google/siglip-base-patch16-224' };
const MINILM = { model: 'sentence-transformers/all-MiniLM-L6-v2' };

/** Each row runs `work` on both sides, `repeats` times a round. Without `kernels`, ours are the best native ones. */
export const ROWS = [
  { name: 'block-1', work: 'block', threads: 1, repeats: 3, target: 0.8 },
  { name: 'block-2', work: 'block', threads: 2, repeats: 4, target: 0.8 },
  { name: 'block-avx2', work: 'block', threads: 1, kernels: 'avx2', repeats: 3, target: 1 },
  { name: 'block-wasm', work: 'block', threads: 1, kernels: 'wasm', repeats: 2, target: 2 },
  { name: 'vslnet-step', work: 'vslnetStep', threads: 2, repeats: 12, target: 0.8 },
  { name: 'vslnet-query', work: 'vslnetQuery', threads: 2, repeats: 300, target: 0.5 },
  { name: 'hero-step', work: 'heroStep', options: HERO, threads: 2, repeats: 12, target: 0.8 },
  { name: 'f2g-step', work: 'f2gStep', options: F2G, threads: 2, repeats: 12, target: 0.8 },
  { name: 'lora-step', work: 'loraStep', options: LANGUAGE, threads: 2, repeats: 1, target: 1 },
  { name: 'decode', work: 'decode', options: LANGUAGE, threads: 2, repeats: 1, target: 1 },
  { name: 'siglip-frame', work: 'siglipFrames', options: { ...SIGLIP, frames: 4 }, threads: 2, repeats: 1, target: 1 },
  { name: 'siglip-query', work: 'siglipQuery', options: SIGLIP, threads: 2, repeats: 5, target: 1 },
  { name: 'bert-batch', work: 'bertBatch', options: { ...MINILM, texts: 24 }, threads: 2, repeats: 8, target: 1 },
  { name: 'attention-long', work: 'attention', threads: 2, repeats: 1, target: 1, mostHeapMb: 100 },
  { name: 'matmul', work: 'matmul', threads: 1, repeats: 40, target: 1.1 },
];

/** Holds the peer to the row's threads and instruction set. OpenBLAS is told its best kernels, lest it guess low. */
export function peerEnvironment({ threads, kernels }, ourKernels) {
  const avx2 = { ATEN_CPU_CAPABILITY: 'avx2', MKL_ENABLE_INSTRUCTIONS: 'AVX2', ONEDNN_MAX_CPU_ISA: 'AVX2' };
  return {
    OMP_NUM_THREADS: threads,
    MKL_NUM_THREADS: threads,
    OPENBLAS_NUM_THREADS: threads,
    OPENBLAS_CORETYPE: ourKernels === 'avx512' ? 'SkylakeX' : 'Haswell',
    ...(kernels === 'avx2' ? avx2 : {}),
  };
}
