/** A module that exports `dot(a, b, c)`: one lane of the relaxed dot product of splats, which is `4ab + c`. */
const PROBE = [
  ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...[1, 8, 1, 0x60, 3, 0x7f, 0x7f, 0x7f, 1, 0x7f], // The type (i32, i32, i32) -> i32,
  ...[3, 2, 1, 0], // a function of it,
  ...[7, 7, 1, 3, 0x64, 0x6f, 0x74, 0, 0], // its export,
  ...[10, 22, 1, 20, 0], // and its code:
  ...[0x20, 0, 0xfd, 0x0f, 0x20, 1, 0xfd, 0x0f, 0x20, 2, 0xfd, 0x11], // three splats,
  ...[0xfd, 0x93, 2], // i32x4.relaxed_dot_i8x16_i7x16_add_s,
  ...[0xfd, 0x1b, 0, 0x0b], // and lane 0.
];

/** Whether this engine has relaxed SIMD. Node 20 has a draft behind a flag, which validates but adds wrongly. */
export function hasRelaxedSimd(): boolean {
  const bytes = Uint8Array.from(PROBE);
  if (!WebAssembly.validate(bytes)) return false;
  const { dot } = new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;
  return (dot as (...values: number[]) => number)(-3, 5, 1) === -59;
}
