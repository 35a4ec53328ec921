const AVX2 = ['avx2', 'fma'];
const AVX512 = [...AVX2, 'avx512f', 'avx512dq', 'avx512bw', 'avx512vl'];

const x64 = (build) => ({ ...build, flags: build.needs.map((feature) => `-m${feature}`) });

/**
 * The builds of the kernels that an addon holds, slowest first. `family` is the `KernelSet` that selects one, and `needs`
 * names fields of `Features` in c/hosts/processor.h. An `optional` one is left out if the compiler is too old for it.
 */
export const BUILDS = {
  x64: [
    x64({ name: 'avx2', family: 'avx2', label: 'AVX2', needs: AVX2 }),
    x64({ name: 'avx2_vnni', family: 'avx2', label: 'AVX2 VNNI', needs: [...AVX2, 'avxvnni'], optional: true }),
    x64({ name: 'avx512', family: 'avx512', label: 'AVX-512', needs: AVX512 }),
    x64({
      name: 'avx512_vnni',
      family: 'avx512',
      label: 'AVX-512 VNNI',
      needs: [...AVX512, 'avx512vnni'],
      optional: true,
    }),
  ],
  arm64: [
    { name: 'neon', family: 'neon', label: 'NEON', needs: ['neon'], flags: [] },
    {
      name: 'neon_dot',
      family: 'neon',
      label: 'NEON dot-product',
      needs: ['neon', 'dotprod'],
      flags: ['-march=armv8.2-a+dotprod'],
      optional: true,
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
