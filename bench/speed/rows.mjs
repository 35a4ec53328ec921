import { cosines, lossAndGradient, nextTokens, sameWords } from './accuracy.mjs';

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
const DETR = {
  dim: 64,
  heads: 4,
  queries: 10,
  dropout: 0,
  normFirst: true,
  anchors: true,
  iouScores: true,
  saliencyWeight: 4,
};
const SMOLLM = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const SMOLVLM = 'HuggingFaceTB/SmolVLM2-256M-Video-Instruct';
const SIGLIP = 'google/siglip-base-patch16-224';
const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';
const WHISPER = 'openai/whisper-base';

const pretrained = (work, options, accuracy) => ({ work, options, accuracy, threads: 2, repeats: 1 });
const LORA = pretrained('loraStep', { model: SMOLLM, rank: 16, alpha: 32, answer: 8 }, lossAndGradient);
const DECODE = pretrained('decode', { model: SMOLLM, prompt: 128, written: 32 }, nextTokens);
const VLM_FRAME = pretrained('vlmFrame', { model: SMOLVLM, pictures: 4 }, cosines);
const VLM_STEP = pretrained(
  'vlmStep',
  { model: SMOLVLM, rank: 16, alpha: 32, frames: 8, questions: 4 },
  lossAndGradient,
);
const FRAMES = pretrained('siglipFrames', { model: SIGLIP, pictures: 16, batch: 4 }, cosines);
const ONE_FRAME = pretrained('siglipFrames', { model: SIGLIP, pictures: 4, batch: 1 }, cosines);
const QUERY = pretrained('siglipQuery', { model: SIGLIP }, cosines);
const CUES = pretrained('bertBatch', { model: MINILM, texts: 24 }, cosines);
const SPEECH = pretrained('whisper', { model: WHISPER }, sameWords);

/** A round that takes seconds varies less, and measuring the accuracy has already warmed each side. */
const LONG = { rounds: 9, warmUps: 1 };

/**
 * Each row runs `work` on both sides, `repeats` times a round. Without `kernels`, ours are the best native ones. Without
 * `peer`, the other side is the PyTorch twin. A row with `accuracy` runs at the default weight type. A row with
 * `counted` is not timed: it sets WebGPU's fused kernels against the portable forms.
 */
export const ROWS = [
  { name: 'block-1', work: 'block', threads: 1, repeats: 3, target: 0.8 },
  { name: 'block-2', work: 'block', threads: 2, repeats: 4, target: 0.8 },
  { name: 'block-avx2', work: 'block', threads: 1, kernels: 'avx2', repeats: 3, target: 1 },
  { name: 'block-wasm', work: 'block', threads: 1, kernels: 'wasm', repeats: 2, target: 2 },
  { name: 'block-wasm-2', work: 'block', threads: 2, kernels: 'wasm', repeats: 3, target: 1.8 },
  { name: 'block-compile', work: 'block', peer: 'torchCompile', threads: 2, repeats: 4, target: 0.7 },
  { name: 'vslnet-step', work: 'vslnetStep', threads: 2, repeats: 12, target: 0.8 },
  { name: 'vslnet-query', work: 'vslnetQuery', threads: 2, repeats: 300, target: 0.5 },
  { name: 'hero-step', work: 'heroStep', options: HERO, threads: 2, repeats: 12, target: 0.8 },
  { name: 'f2g-step', work: 'f2gStep', options: F2G, threads: 2, repeats: 12, target: 0.8 },
  { name: 'detr-step', work: 'detrStep', options: DETR, threads: 2, repeats: 12, target: 0.6 },
  { name: 'lora-step', ...LORA, ...LONG, target: 0.7 },
  { name: 'decode', ...DECODE, ...LONG, target: 0.4 },
  { name: 'decode-llamacpp', ...DECODE, ...LONG, peer: 'llamaCppConda', target: 1.1 },
  // conda-forge's build for Linux x64 uses no AVX. This one is compiled for the processor at hand, which takes minutes.
  { name: 'decode-llamacpp-native', ...DECODE, peer: 'llamaCppNative', onlyByName: true, target: 1.1 },
  { name: 'vlm-frame', ...VLM_FRAME, ...LONG, target: 0.6 },
  { name: 'vlm-step', ...VLM_STEP, ...LONG, target: 0.8 },
  { name: 'siglip-frame', ...FRAMES, showsPeak: true, target: 0.5 },
  { name: 'siglip-frame-ort', ...FRAMES, peer: 'onnxRuntime', target: 0.9 },
  { name: 'siglip-frame-wasm', ...ONE_FRAME, ...LONG, kernels: 'wasm', peer: 'onnxRuntimeWeb', target: 0.9 },
  { name: 'siglip-query', ...QUERY, repeats: 5, target: 1 },
  { name: 'bert-batch', ...CUES, repeats: 8, target: 0.5 },
  { name: 'whisper', ...SPEECH, ...LONG, target: 0.5 },
  { name: 'attention-long', work: 'attention', threads: 2, repeats: 1, target: 1, mostHeapMb: 100 },
  { name: 'matmul', work: 'matmul', threads: 1, repeats: 40, target: 1.1 },
  { name: 'webgpu-dispatches', counted: 'dispatches', target: 0.2 },
  { name: 'webgpu-uploads', counted: 'uploadedBytes', target: 0.01 },
];
