// Compiles the addon for this machine into native/prebuilds/, with the compiler that CC names. It is left alone if it is
// up to date. With no working compiler the wasm kernels serve. If there is one and our C does not compile, the build fails.
//   --target linux-arm64   for another system or processor, with a cross compiler in CC. Alpine is linux-x64-musl
//   --out FILE             there instead
//   --sanitize FILE        there instead, with the address and undefined-behaviour sanitizers
//   --main FILE            as a program with this main function, instead of as an addon
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Compiler, isSupported, SOURCES } from './native-compiler.mjs';

const text = { type: 'string' };
const { values } = parseArgs({ options: { target: text, out: text, sanitize: text, main: text } });
const scripts = fileURLToPath(new URL('.', import.meta.url));

// The folders, the names and this test for musl are those of the loader, node-gyp-build.
const here = [process.platform, process.arch, existsSync('/etc/alpine-release') ? 'musl' : 'glibc'];
const [platform, arch, libc = 'glibc'] = values.target?.split('-') ?? here;
const name = platform === 'linux' ? `vtg.napi.${libc}.node` : 'vtg.napi.node';
const target = resolve(
  values.sanitize ?? values.out ?? join(scripts, '../native/prebuilds', `${platform}-${arch}`, name),
);

/** Only the plain build, which an install runs, may end with no file. */
const isPlain = Object.keys(values).length === 0;

const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file));
const isUpToDate = () => [scripts, SOURCES].flatMap(filesIn).every((input) => changed(input) < changed(target));

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

function goWithout(reason) {
  if (isPlain) console.error(`${reason}, so vtg will use its wasm kernels.`);
  else fail(`${reason}.`);
}

if (!isSupported({ platform, arch })) goWithout(`There are no native kernels for ${platform}-${arch}`);
else if (!(isPlain && isUpToDate())) {
  const compiler = new Compiler({ platform, arch, sanitize: values.sanitize !== undefined });
  try {
    await (values.main ? compiler.build(target, [resolve(values.main)]) : compiler.buildAddon(target));
  } catch (error) {
    rmSync(target, { force: true }); // An older addon may not match today's calls.
    if (!compiler.works())
      goWithout(`There is no working C compiler named ${compiler.command} for ${platform}-${arch}`);
    else fail(`The native kernels did not compile. Set CC=none to build without them.\n${error.message}`);
  }
}
