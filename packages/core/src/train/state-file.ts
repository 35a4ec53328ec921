import { z } from 'zod';
import { unchanged } from '../io/migrate.js';
import { decodeVersioned, encodeVersioned } from '../io/versioned.js';
import type { TrainerState, Weights } from './contracts.js';

const numbers = z.record(z.string(), z.number());
const count = z.int().min(0);
export const epochSchema = z.object({
  epoch: count,
  step: count,
  rate: z.number(),
  losses: numbers,
  figures: numbers.optional(),
  validation: numbers.optional(),
  seconds: z.number(),
});

const FORMAT = {
  name: 'trainer state',
  key: 'vtg.trainer',
  version: 2,
  // Version 2 adds the checksum, the model's version and the curves.
  migrations: { 1: unchanged },
  schema: z.object({
    modelVersion: z.number().optional(),
    step: count,
    seconds: z.number(),
    startedAt: z.number().optional(),
    updates: numbers,
    lossSums: numbers,
    log: z.array(epochSchema),
    bestEpoch: count.optional(),
  }),
};

/** A trainer's state as one safetensors file. */
export function encodeTrainerState({ weights, moments, best, curves = {}, ...document }: TrainerState): Uint8Array {
  const shaped = Object.entries(curves).map(([name, values]) => [name, { shape: [values.length], values }] as const);
  const arrays = Object.entries({
    weights,
    moments,
    best: best?.weights ?? {},
    curves: Object.fromEntries(shaped),
  }).flatMap(([part, named]) => Object.entries(named).map(([path, array]) => [`${part}/${path}`, array] as const));
  return encodeVersioned(FORMAT, { ...document, bestEpoch: best?.epoch }, Object.fromEntries(arrays));
}

/** Reads what {@link encodeTrainerState} wrote. */
export function decodeTrainerState(bytes: Uint8Array): TrainerState {
  const { document, arrays } = decodeVersioned(FORMAT, bytes);
  const part = (prefix: string): Weights =>
    Object.fromEntries(
      Object.entries(arrays).flatMap(([name, array]) =>
        name.startsWith(prefix) ? [[name.slice(prefix.length), array]] : [],
      ),
    );
  const { bestEpoch, ...rest } = document;
  const best = bestEpoch === undefined ? undefined : { epoch: bestEpoch, weights: part('best/') };
  const curves = Object.entries(part('curves/')).map(([name, { values }]) => [name, values] as const);
  const state = { ...rest, weights: part('weights/'), moments: part('moments/'), best };
  return curves.length > 0 ? { ...state, curves: Object.fromEntries(curves) } : state;
}
