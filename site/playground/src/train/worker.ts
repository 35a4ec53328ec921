import type { Found, Model } from '@vtg/core';
import type { CitedMoment, F2GExtras } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { expose } from 'comlink';
import { generateVideo, type Video } from './generate.js';
import { type OnProgress, type Score, scoreModel, trainF2G } from './stages.js';

let model: Model<CitedMoment, F2GExtras>;

const heldOut = (number: number): Video => generateVideo(`held-out ${number}`);

const trainer = {
  async train(onProgress: OnProgress): Promise<Score & { seconds: number; threads: number }> {
    const { threads } = await useFastBackend();
    const began = performance.now();
    model = await trainF2G(onProgress);
    const seconds = (performance.now() - began) / 1000;
    return { seconds, threads, ...(await scoreModel(model)) };
  },
  video: heldOut,
  async find(video: number, query: string): Promise<Found<CitedMoment> & F2GExtras['found']> {
    using index = await model.index(heldOut(video).features);
    return await index.find(query);
  },
};

export type Trainer = typeof trainer;

expose(trainer);
