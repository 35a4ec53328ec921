import FFT from 'fft.js';

/** Complex numbers, each as its real and then its imaginary part. */
type Complex = Float64Array;

/** `out = a · b`, for the first `count` numbers. */
function multiply(out: Complex, a: Complex, b: Complex, count: number): void {
  for (let at = 0; at < 2 * count; at += 2) {
    const real = a[at] * b[at] - a[at + 1] * b[at + 1];
    out[at + 1] = a[at] * b[at + 1] + a[at + 1] * b[at];
    out[at] = real;
  }
}

/**
 * The discrete Fourier transform of `size` complex numbers, in place. The library's sizes are powers of two, and
 * Whisper's is 400, so the transform is written as a convolution with a chirp (Bluestein, 1970).
 */
export function fourierTransform(size: number): (signal: Complex) => void {
  const length = 2 ** Math.ceil(Math.log2(2 * size - 1));
  const fft = new FFT(length);
  const [chirp, filter, padded, spectrum, convolved] = Array.from({ length: 5 }, () => new Float64Array(2 * length));
  for (let at = 0; at < size; at++) {
    const angle = (Math.PI * at * at) / size;
    chirp.set([Math.cos(angle), -Math.sin(angle)], 2 * at);
    for (const lag of [at, (length - at) % length]) convolved.set([Math.cos(angle), Math.sin(angle)], 2 * lag);
  }
  fft.transform(filter, convolved);
  return (signal) => {
    multiply(padded, signal, chirp, size);
    fft.transform(spectrum, padded);
    multiply(spectrum, spectrum, filter, length);
    fft.inverseTransform(convolved, spectrum);
    multiply(signal, convolved, chirp, size);
  };
}
