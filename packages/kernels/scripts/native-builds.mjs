const AVX2 = ['avx2', 'fma'];
const AVX512 = [...AVX2, 'avx512f', 'avx512dq', 'avx512bw', 'avx512vl'];

/** GCC would move a tile's loads to the top of its loop, and then keep some sums in memory. clang ignores the flag. */
const NEON_FLAGS = ['-fno-schedule-insns'];

const x64 = (...needs) => ({ needs, flags: needs.map((feature) => `-m${feature}`) });

/**
 * The builds of the kernels that an addon holds, slowest first. `family` is the `KernelSet` that selects one, and `needs`
 * names fields of `Features` in c/hosts/processor.h. One with a `newInstruction` is left out if the compiler or its
 * assembler is too old for that.
 */
export const BUILDS = {
  x64: [
    { name: 'avx2', family: 'avx2', label: 'AVX2', ...x64(...AVX2) },
    {
      name: 'avx2_vnni',
      family: 'avx2',
      label: 'AVX2 VNNI',
      ...x64(...AVX2, 'avxvnni'),
      newInstruction: '%{vex%} vpdpbusd %%ymm0, %%ymm0, %%ymm0',
    },
    { name: 'avx512', family: 'avx512', label: 'AVX-512', ...x64(...AVX512) },
    {
      name: 'avx512_vnni',
      family: 'avx512',
      label: 'AVX-512 VNNI',
      ...x64(...AVX512, 'avx512vnni'),
      newInstruction: 'vpdpbusd %%zmm0, %%zmm0, %%zmm0',
    },
  ],
  arm64: [
    { name: 'neon', family: 'neon', label: 'NEON', needs: ['neon'], flags: NEON_FLAGS },
    {
      name: 'neon_dot',
      family: 'neon',
      label: 'NEON dot-product',
      needs: ['neon', 'dotprod'],
      flags: [...NEON_FLAGS, '-march=armv8.2-a+dotprod'],
      newInstruction: 'sdot v0.4s, v0.16b, v0.16b',
    },
  ],
};

/** The flag that tells c/hosts/job.c which builds were compiled. */
export function defineBuilds(builds) {
  const entries = builds.map(({ name, family, label, needs }) => {
    const condition = needs.map((feature) => `has.${feature}`).join(' && ');
    return `BUILD(run_kernel_${name}, ${family}, ${label}, ${condition})`;
  });
  return `-DBUILDS=${entries.join(' ')}`;
}
