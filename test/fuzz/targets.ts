import { annotations } from './annotations.js';
import { answers } from './answers.js';
import { npy, safetensors } from './arrays.js';
import type { Target } from './fuzzer.js';
import { subtitles } from './subtitles.js';

/** Every parser that we wrote. */
export const TARGETS: Record<string, Target> = { npy, safetensors, answers, annotations, subtitles };
