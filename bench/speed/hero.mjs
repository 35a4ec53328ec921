import { Hero } from '@vtg/hero';
import { DIMS, trainingStep } from './charades-batches.mjs';

/** The twin is built with the same `options`. */
export const heroStep = (options) => trainingStep(new Hero({ ...DIMS, ...options, seed: 0 }));
