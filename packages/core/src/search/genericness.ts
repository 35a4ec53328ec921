import { LRUCache } from 'lru-cache';
import { dot } from '../data/vectors.js';
import type { TextEncoder } from '../encoder-contracts.js';
import type { Calibration } from './calibration.js';
import { directionOf } from './channel.js';
import { meanOf } from './curve.js';
import { GENERIC_SCENES } from './generic-scenes.js';

const NEAREST_SCENES = 8;

/** By encoder ID, so that all the videos of a search share them. */
const encodedScenes = new LRUCache<string, Promise<Float32Array[]>>({ max: 8 });

function scenesOf(text: TextEncoder): Promise<Float32Array[]> {
  let scenes = encodedScenes.get(text.id);
  if (!scenes) {
    scenes = text.encode(GENERIC_SCENES).then((encoded) => encoded.map((one) => directionOf(one, text)));
    encodedScenes.set(text.id, scenes);
    // After a failure, such as a lost connection, the next query tries again.
    scenes.catch(() => encodedScenes.delete(text.id));
  }
  return scenes;
}

/** How generic a query is: its mean cosine with the common scenes that are nearest to it. */
export async function genericnessOf(direction: Float32Array, text: TextEncoder): Promise<number> {
  const cosines = (await scenesOf(text)).map((scene) => dot(scene, direction));
  return meanOf(cosines.sort((a, b) => b - a).slice(0, NEAREST_SCENES));
}

/** What a query of this genericness adds to the midpoint. */
export function penaltyOf(genericness: number, penalty: Calibration['genericPenalty']): number {
  return penalty ? penalty.weight * Math.max(genericness - penalty.from, 0) : 0;
}

/** The midpoint and the slope that hold for one query. */
export async function calibrationFor(
  direction: Float32Array,
  { text, midpoint, slope, genericPenalty }: Calibration & { readonly text: TextEncoder },
): Promise<Calibration> {
  const rise = genericPenalty ? penaltyOf(await genericnessOf(direction, text), genericPenalty) : 0;
  return { midpoint: midpoint + rise, slope };
}
