// Times tokens by the decoder's attention to the sound, as OpenAI's word timestamps do.

/** A run of the encoder's steps, without `end`. */
export interface Steps {
  readonly start: number;
  readonly end: number;
}

/** A token lies within this many steps of its strongest attention. The path may give it a whole pause too. */
const REACH = 25;

/**
 * Adds one head's `[tokens, width]` attention to `[tokens, steps]` scores. Each step's weights are standardised over
 * the tokens first, since some steps draw the attention of all.
 */
export function addHead(scores: Float32Array, weights: Float32Array, tokens: number): void {
  const [steps, width] = [scores.length / tokens, weights.length / tokens];
  for (let step = 0; step < steps; step++) {
    let [sum, squares] = [0, 0];
    for (let at = step; at < weights.length; at += width) {
      sum += weights[at];
      squares += weights[at] * weights[at];
    }
    const mean = sum / tokens;
    const deviation = Math.sqrt(Math.max(squares / tokens - mean * mean, 0)) + 1e-12;
    for (let token = 0; token < tokens; token++)
      scores[token * steps + step] += (weights[token * width + step] - mean) / deviation;
  }
}

/** Dynamic time warping: the steps of each token on the path of the highest total through `[tokens, steps]` scores. */
export function alignTokens(scores: Float32Array, tokens: number): Steps[] {
  const steps = scores.length / tokens;
  // `totals[token]` is that of the best path to this token at the current step. A token may get no step at all.
  const totals = new Float64Array(tokens);
  const before = new Int16Array(tokens * steps);
  for (let step = 0; step < steps; step++) {
    let [best, from] = [-Infinity, 0];
    for (let token = 0; token < tokens; token++) {
      if (totals[token] > best) {
        best = totals[token];
        from = token;
      }
      before[step * tokens + token] = from;
      totals[token] = best + scores[token * steps + step];
    }
  }
  const starts = new Array<number>(tokens + 1).fill(steps);
  for (let step = steps - 1, token = totals.indexOf(Math.max(...totals)); step >= 0; step--) {
    starts.fill(step, 0, token + 1);
    token = before[step * tokens + token];
  }
  return starts.slice(0, -1).map((start, token) => {
    const own = scores.subarray(token * steps + start, token * steps + starts[token + 1]);
    const peak = start + Math.max(own.indexOf(Math.max(...own)), 0);
    return { start: Math.max(start, peak - REACH), end: Math.min(starts[token + 1], peak + REACH) };
  });
}
