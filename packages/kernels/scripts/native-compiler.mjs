// How the C becomes a file for one system and processor.
import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import headers from 'node-api-headers';
import { BUILDS, defineBuilds } from './native-builds.mjs';

export const SOURCES = fileURLToPath(new URL('../c', import.meta.url));

const POSIX = { compiler: 'cc', layer: 'platform-posix', flags: ['-fPIC', '-fvisibility=hidden', '-pthread'] };

/** By Node's name for each. `shared` makes an addon, and `libraries` follow the sources. */
const SYSTEMS = {
  linux: { ...POSIX, shared: ['-shared'], libraries: ['-ldl'] },
  darwin: { ...POSIX, shared: ['-shared', '-undefined', 'dynamic_lookup'], libraries: [] },
  win32: { compiler: 'clang', layer: 'platform-windows', flags: [], shared: ['-shared'], libraries: [] },
};

const COMMON = ['-std=gnu11', '-fno-math-errno', '-ffp-contract=fast', '-Wall'];
const SANITIZE = ['-O1', '-g', '-DVTG_SANITIZE', '-fsanitize=address,undefined', '-fno-sanitize-recover=all'];

export const isSupported = ({ platform, arch }) => Object.hasOwn(SYSTEMS, platform) && Object.hasOwn(BUILDS, arch);

/** A program that needs what ours does. GCC for Windows misaligns AVX vectors on the stack, so its code would crash. */
const probeOf = (arch, instruction = '') => `
#include <${arch === 'x64' ? 'immintrin' : 'arm_neon'}.h>
#include <stdatomic.h>
#include <stdlib.h>
#ifndef _WIN32
#include <pthread.h>
#elif defined(__clang__)
#include <windows.h>
#else
#error "Windows needs clang."
#endif
void probe(void) { __asm__ volatile("${instruction}" : :); }
`;

export class Compiler {
  constructor({ platform, arch, sanitize }) {
    this.arch = arch;
    this.system = SYSTEMS[platform];
    this.command = process.env.CC ?? this.system.compiler;
    this.flags = [...COMMON, ...this.system.flags, ...(sanitize ? SANITIZE : ['-O2'])];
    // A Mac may run Node for either processor. Node 20 runs on macOS 11.
    if (process.platform === 'darwin' && platform === 'darwin') {
      this.flags.push('-arch', arch === 'x64' ? 'x86_64' : arch, '-mmacosx-version-min=11');
    }
  }

  /** Whether the compiler can make this build at all. It may be missing or old, or lack the C library's headers. */
  supports({ flags, newInstruction }) {
    const folder = mkdtempSync(join(tmpdir(), 'vtg-'));
    const args = [...this.flags, ...flags, ...this.system.shared, '-x', 'c', '-', '-o', join(folder, 'probe.node')];
    const { status } = spawnSync(this.command, args, { input: probeOf(this.arch, newInstruction) });
    rmSync(folder, { recursive: true });
    return status === 0;
  }

  works() {
    return BUILDS[this.arch].every((build) => build.newInstruction || this.supports(build));
  }

  buildAddon(target) {
    return this.build(target, [...this.system.shared, '-I', headers.include_dir, 'hosts/addon.c']);
  }

  /** Makes `target`, whole or not at all, from the kernels, their pool and `main`: a source, with any flags it needs. */
  async build(target, main) {
    const builds = BUILDS[this.arch].filter((build) => !build.newInstruction || this.supports(build));
    mkdirSync(dirname(target), { recursive: true });
    const folder = mkdtempSync(`${target}-`);
    const objectOf = ({ name }) => join(folder, `${name}.o`);
    try {
      const compiled = await Promise.allSettled(
        builds.map((build) =>
          this.run(...build.flags, `-DRUN_KERNEL=run_kernel_${build.name}`, '-c', 'kernels.c', '-o', objectOf(build)),
        ),
      );
      for (const { status, reason } of compiled) if (status === 'rejected') throw reason;
      const hosts = ['job', 'pool', 'processor', this.system.layer].map((name) => `hosts/${name}.c`);
      const linked = join(folder, 'vtg.node');
      await this.run(
        defineBuilds(builds),
        ...main,
        ...hosts,
        ...builds.map(objectOf),
        ...this.system.libraries,
        '-o',
        linked,
      );
      renameSync(linked, target);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }

  run(...args) {
    return promisify(execFile)(this.command, [...this.flags, ...args], { cwd: SOURCES });
  }
}
