import { type Channel, defaultMinScore } from '@vtg/core';
import type { Encoder } from './encoder.js';

/** Fitted for all-MiniLM-L6-v2 on held-out captions; see docs/find.md. */
const SENTENCES = { midpoint: 0.3, slope: 17 };

/** Not fitted: CLIP's cosines are said to be about 0.2 for unrelated pairs, and 0.3 for a picture with its caption. */
const CLIP = { midpoint: 0.26, slope: 70 };

export async function channelOf(encoder: Encoder): Promise<Channel> {
  return { text: await encoder.queries.get(), ...(encoder.model.loadFrames ? CLIP : SENTENCES) };
}

/** The longer a search, the better its best match by chance. */
export function threshold(seconds: number): number {
  return defaultMinScore(seconds, [SENTENCES]);
}
