// What steps need. Each need is a function of the step's shell, which installs or builds the thing if it is missing.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { POSTGRES } from '../test/postgres.mjs';

const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'ignore' }).status === 0;

/** Provides a need once in a run, however many steps ask for it. */
function once(provide) {
  let provided;
  return (shell) => {
    provided ??= provide(shell);
    return provided;
  };
}

let lastInstall = Promise.resolve();

/** Installers lock their caches, so two steps take turns. */
function inTurn(install) {
  lastInstall = lastInstall.then(install, install);
  return lastInstall;
}

const asRoot = process.getuid?.() === 0 ? '' : 'sudo ';
const aptUpdate = once((shell) => shell(`${asRoot}apt-get update -qq`));

/** Unless the command `probe` succeeds, installs these Debian packages. */
function fromDebian(probe, packages) {
  return once(async (shell) => {
    if (succeeds(probe)) return;
    if (!succeeds('apt-get --version')) throw new Error(`Install what Debian calls ${packages}: \`${probe}\` fails.`);
    await inTurn(async () => {
      await aptUpdate(shell);
      const install = 'env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends';
      await shell(`${asRoot}${install} ${packages} > /dev/null`);
    });
  });
}

/** Installs a package of conda-forge into `.cache/FOLDER`, unless it is there, and gives that folder's path. */
async function fromCondaForge(shell, folder, spec) {
  const prefix = resolve('.cache', folder);
  if (existsSync(join(prefix, 'bin'))) return prefix;
  const installer = ['micromamba', 'mamba', 'conda'].find((name) => succeeds(`${name} --version`));
  if (!installer) throw new Error(`It needs micromamba or conda, to install ${spec} from conda-forge.`);
  await inTurn(() =>
    shell(`${installer} create -y -q --prefix "${prefix}" --override-channels -c conda-forge ${spec}`),
  );
  return prefix;
}

/** Without their scripts, since the root's would build everything. */
export const packages = once((shell) => shell('npx --yes pnpm@10 install --frozen-lockfile --ignore-scripts'));

/** A command that succeeds if the compiler is there with the C library's headers. */
const compiles = (compiler) => `echo '#include <stdlib.h>' | ${compiler} -fsyntax-only -x c -`;

export const gcc = fromDebian(compiles('gcc'), 'gcc libc6-dev');

/** On macOS and Windows, the compiler comes with the system's developer tools. */
export const compiler = process.platform === 'linux' && !process.env.CC ? gcc : async () => {};

/** The native kernels, and the packages without their declarations. */
export const code = once(async (shell) => {
  await compiler(shell);
  await shell('pnpm build:code');
});

/** The packages as they are published. This empties `dist` first, so no step that reads it may be running. */
export const build = once(async (shell) => {
  await compiler(shell);
  await shell('pnpm build');
});

export const qemu = fromDebian(
  `qemu-aarch64 --version && ${compiles('aarch64-linux-gnu-gcc')}`,
  'qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross',
);
export const clang = fromDebian('clang-16 --version && wasm-ld-16 --version', 'clang-16 lld-16');
export const ffmpeg = fromDebian('ffmpeg -version', 'ffmpeg');
export const openmpi = fromDebian('mpirun --version && ip -V', 'openmpi-bin iproute2');
export const git = fromDebian('git --version', 'git');
export const chromium = fromDebian(`"${process.env.VTG_CHROMIUM ?? '/usr/bin/chromium'}" --version`, 'chromium');
export const firefox = fromDebian(`"${process.env.VTG_FIREFOX ?? '/usr/bin/firefox-esr'}" --version`, 'firefox-esr');

export const actionlint = once(async (shell) => {
  if (succeeds('actionlint --version')) return;
  process.env.PATH += `${delimiter}${await fromCondaForge(shell, 'actionlint', 'actionlint')}/bin`;
});

/** A major version of Node, in `.cache/node-VERSION`. */
export const node = (version) => (shell) => fromCondaForge(shell, `node-${version}`, `nodejs=${version}`);

/** PostgreSQL with pgvector, which Debian 12 lacks. */
export const postgres = once((shell) => fromCondaForge(shell, POSTGRES, 'postgresql=18 pgvector'));

const venv = fromDebian('python3 -c "import ensurepip"', 'python3-venv');

/** A Python with PyTorch and the other peers: `VTG_PYTHON`, or one in `.cache/`. */
export const python = once(async (shell) => {
  if (process.env.VTG_PYTHON) return;
  await venv(shell);
  await shell(`node -e "import('./bench/speed/python.mjs').then(({ findPython }) => findPython())"`);
});

const vulkanLoader = fromDebian('/sbin/ldconfig -p | grep -q libvulkan.so.1', 'libvulkan1');

/** A software Vulkan driver, since Dawn rejects Debian 12's own. To test on a real GPU, set `VK_ICD_FILENAMES`. */
export const vulkan = once(async (shell) => {
  await vulkanLoader(shell);
  if (!process.env.VK_ICD_FILENAMES) {
    const prefix = await fromCondaForge(shell, 'lavapipe', 'mesa-lavapipe');
    process.env.VK_ICD_FILENAMES = join(prefix, 'share/vulkan/icd.d/lvp_icd.x86_64.json');
  }
  if (!process.env.XDG_RUNTIME_DIR) {
    process.env.XDG_RUNTIME_DIR = resolve('.cache/runtime');
    mkdirSync(process.env.XDG_RUNTIME_DIR, { recursive: true, mode: 0o700 });
  }
});
