// The steps of `.ci/run`, in their order. A step gets its `needs`, and then runs its `commands` in the system's shell.
// Neighbours that keep only `oneCore` busy run two at a time. The longest of them come first, so that both end together.
import {
  actionlint,
  build,
  chromium,
  clang,
  code,
  compiler,
  ffmpeg,
  firefox,
  gcc,
  git,
  node,
  openmpi,
  packages,
  postgres,
  python,
  qemu,
  vulkan,
} from './needs.mjs';

/** Node itself is not instrumented, and frees little at exit. It also needs its own handler for wasm's bounds checks. */
const SANITIZED =
  'VTG_TEST_ADDON="$PWD/.cache/sanitized.node" LD_PRELOAD="$(gcc -print-file-name=libasan.so)" ASAN_OPTIONS=detect_leaks=0:handle_segv=0';

/** Other rows or suites check the same networks against PyTorch, and most of these take minutes to compile, install or run. */
const SKIPPED_ROWS = [
  'block-2',
  'block-wasm-2',
  'block-compile',
  'siglip-frame-ort',
  'siglip-frame-wasm',
  'decode-llamacpp',
  'vlm-frame',
  'vlm-step',
  'whisper',
];

export const STEPS = [
  {
    name: 'lint',
    about:
      'Style, the direction of imports, the GitHub workflow, that every test file has a step, and that git ignores no source',
    oneCore: true,
    needs: [packages, git, actionlint],
    commands: ['pnpm lint', 'actionlint', 'node .ci/test-files-check.mjs', 'node .ci/ignored-source-check.mjs'],
  },
  {
    name: 'types',
    about: 'The types of the packages and the playground',
    oneCore: true,
    needs: [packages],
    commands: ['pnpm typecheck'],
  },
  {
    name: 'api',
    about: 'That the reports in api/ are up to date',
    oneCore: true,
    needs: [packages, git],
    commands: ['pnpm api --check'],
  },
  {
    name: 'quick',
    about: "pnpm test: every package's main behaviour",
    needs: [packages, compiler],
    commands: ['pnpm test'],
  },
  {
    name: 'kernels',
    about: "The wasm and native kernels against tfjs's cpu backend",
    needs: [packages, code],
    commands: ['vitest run --mode kernels'],
  },
  {
    name: 'wasm',
    about: 'That the committed wasm is what the C compiles to, and its relaxed-SIMD build on Node 22',
    needs: [packages, clang, code, node(22)],
    commands: [
      'pnpm build:wasm --check',
      '.cache/node-22/bin/node node_modules/vitest/vitest.mjs run --mode kernels fused stored stock guards use-fast',
    ],
  },
  {
    name: 'slow',
    about: 'The *.slow.* suites: whole training runs, killed processes, faults of the network, mpirun',
    needs: [packages, openmpi, code],
    commands: ['vitest run --mode slow'],
  },
  {
    name: 'backends',
    about: "The *.backends.* suites on tfjs's cpu and wasm backends, and on our wasm kernels",
    needs: [packages, code],
    commands: ['vitest run --mode backends'],
  },
  {
    name: 'media',
    about: 'The *.ffmpeg.* suites: video files and the finder',
    needs: [packages, ffmpeg, code],
    commands: ['vitest run --mode media'],
  },
  {
    name: 'library',
    about: 'The library, embedded and on a real PostgreSQL, with killed workers',
    needs: [packages, ffmpeg, postgres, code],
    commands: ['vitest run --mode library'],
  },
  {
    name: 'data',
    about: 'The *.data.* suites: the real data sets in VTG_DATA, and real models',
    needs: [packages, ffmpeg, code],
    commands: ['vitest run --mode data'],
  },
  {
    name: 'sanitizers',
    about: 'The kernel suites under the address and undefined-behaviour sanitizers',
    needs: [packages, gcc, code],
    commands: [
      'CC=gcc node packages/kernels/scripts/build-native.mjs --sanitize .cache/sanitized.node',
      `${SANITIZED} node node_modules/vitest/vitest.mjs run --mode sanitizers`,
    ],
  },
  {
    name: 'arm',
    about: 'The kernel suites on the Arm builds, and the fallback on an old x64 processor, both under qemu',
    needs: [packages, qemu, code],
    commands: ['bash packages/kernels/scripts/emulate.sh'],
  },
  {
    name: 'devices',
    about: 'The *.backends.* suites on WebGPU in Node and Chromium, and on our wasm kernels in Chromium',
    needs: [packages, chromium, vulkan],
    commands: ['pnpm test:devices'],
  },
  {
    name: 'installs',
    about: 'The tarballs, installs by npm, pnpm and git URL on Node 20, 22 and 24, and a Vite app',
    oneCore: true,
    needs: [packages, build, git, ffmpeg, chromium, vulkan, node(20), node(22), node(24)],
    commands: ['VTG_BUILT=1 bash .ci/install-check.sh'],
  },
  {
    name: 'site',
    about: 'That the site builds, and the finder and the playground in Chromium and Firefox',
    oneCore: true,
    needs: [packages, git, ffmpeg, chromium, firefox, build],
    commands: ['pnpm docs:build', 'VTG_BUILT=1 pnpm test:site'],
  },
  {
    name: 'bench',
    about: "That each PyTorch twin of pnpm bench computes what we do, and WebGPU's counts. No time is judged",
    oneCore: true,
    needs: [packages, python, ffmpeg, vulkan, build],
    // Idle threads must not spin on a shared core.
    commands: [`OMP_WAIT_POLICY=passive node bench/speed.mjs --rounds 1 --skip ${SKIPPED_ROWS.join(' --skip ')}`],
  },
  {
    name: 'examples',
    about: 'The programs in examples/',
    oneCore: true,
    needs: [packages, python, ffmpeg, chromium, firefox, build],
    commands: ['pnpm test:examples'],
  },
  {
    name: 'docs',
    about: 'The code in the README, the guides and the doc comments',
    oneCore: true,
    needs: [packages, git, ffmpeg, build],
    commands: ['pnpm test:docs'],
  },
];
