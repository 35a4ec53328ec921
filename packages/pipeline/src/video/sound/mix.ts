/** Channels cancel if their difference has this many times the energy of their sum. With one of them silent, it is 1. */
const CANCELLING = 3;
/** The samples over which one mix fades into the other, so that there is no click. */
const FADE = 128;

function cancels(stereo: Float32Array): boolean {
  let [sum, difference] = [0, 0];
  for (let at = 0; at < stereo.length; at += 2) {
    sum += (stereo[at] + stereo[at + 1]) ** 2;
    difference += (stereo[at] - stereo[at + 1]) ** 2;
  }
  return difference > CANCELLING * sum;
}

/**
 * Gives a function that mixes consecutive pieces of left and right samples into one channel, from -1 to 1. That is their
 * mean. Where they have opposite phases, as with a miswired microphone, the mean is silent, so it is the left one alone.
 */
export function monoMixer(): (stereo: Float32Array) => Float32Array {
  let lastShare: number | undefined;
  return (stereo) => {
    const rightShare = cancels(stereo) ? 0 : 0.5;
    const change = rightShare - (lastShare ?? rightShare);
    lastShare = rightShare;
    const mono = new Float32Array(stereo.length / 2);
    for (let at = 0; at < mono.length; at++) {
      const share = at < FADE ? rightShare - change * (1 - at / FADE) : rightShare;
      const mixed = (1 - share) * stereo[2 * at] + share * stereo[2 * at + 1];
      // A file of floats may hold any value, even NaN.
      mono[at] = Math.max(-1, Math.min(1, mixed)) || 0;
    }
    return mono;
  };
}
