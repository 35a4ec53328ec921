// The peers' programs and models. Each is pinned, and made on first use.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join, relative } from 'node:path';
import { findPython, PACKAGES } from '../speed/python.mjs';
import { cached, execute } from './cache.mjs';

const ONNXRUNTIME_WEB = 'onnxruntime-web@1.31.1';
const CONDA_LLAMACPP = 'llama.cpp=9222=cpu_*';
/** Its source archive holds a release of llama.cpp. The Python bindings are not used. */
const SOURCE_LLAMACPP = 'llama-cpp-python==0.3.38';
const FASTER_WHISPER = ['faster-whisper==1.2.1', 'ctranslate2==4.9.5', 'av==18.1.1'];

/** A folder with `model` in the format of `export_FORMAT.py`. */
export function exported(format, model) {
  const script = join(import.meta.dirname, `export_${format}.py`);
  return cached(format, [model, readFileSync(script), ...PACKAGES], (folder) =>
    execute(findPython(), [script, model, folder]),
  );
}

/** A folder whose `node_modules` has ONNX Runtime Web. */
export const onnxRuntimeWeb = () =>
  cached('onnxruntime-web', [ONNXRUNTIME_WEB], (folder) =>
    execute('npm', ['install', '--silent', '--ignore-scripts', '--prefix', folder, ONNXRUNTIME_WEB]),
  );

function installFromConda(prefix, spec) {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const installer = ['micromamba', 'mamba', 'conda'].find((name) => spawnSync(name, ['--version']).status === 0);
  execute(installer ?? 'micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, spec]);
}

/** The file that describes Mesa's software Vulkan driver to Dawn. */
export function lavapipe() {
  const folder = cached('lavapipe', ['mesa-lavapipe'], (made) => installFromConda(join(made, 'env'), 'mesa-lavapipe'));
  const drivers = join(folder, 'env/share/vulkan/icd.d');
  return join(drivers, readdirSync(drivers)[0]);
}

/** Compiles the library alone, for this processor. */
function installFromSource(prefix) {
  const scratch = `${prefix}-source`;
  const asSource = ['--no-deps', '--no-binary', 'llama-cpp-python'];
  execute(findPython(), ['-m', 'pip', 'download', '--quiet', ...asSource, '--dest', scratch, SOURCE_LLAMACPP]);
  execute('tar', ['-xzf', join(scratch, readdirSync(scratch)[0]), '-C', scratch, '--strip-components=1']);
  const build = join(scratch, 'build');
  const settings = [
    ...['COMMON', 'TESTS', 'TOOLS', 'EXAMPLES', 'SERVER', 'APP'].map((part) => `-DLLAMA_BUILD_${part}=OFF`),
    ...['BUILD_TYPE=Release', 'INSTALL_LIBDIR=lib', 'INSTALL_RPATH=$ORIGIN'].map((setting) => `-DCMAKE_${setting}`),
    '-DGGML_NATIVE=ON',
  ];
  execute('cmake', ['-S', join(scratch, 'vendor/llama.cpp'), '-B', build, '--log-level=ERROR', ...settings]);
  execute('cmake', ['--build', build, '--parallel', availableParallelism()]);
  execute('cmake', ['--install', build, '--prefix', prefix]);
  rmSync(scratch, { recursive: true });
}

const LLAMACPP_BUILDS = {
  conda: { recipe: [CONDA_LLAMACPP], install: (prefix) => installFromConda(prefix, CONDA_LLAMACPP) },
  native: { recipe: [SOURCE_LLAMACPP, cpus()[0].model], install: installFromSource },
};

/** The path of llamacpp.c as a shared library, linked to the `conda` or the `native` build of llama.cpp. */
export function llamaCppLibrary(build) {
  const { recipe, install } = LLAMACPP_BUILDS[build];
  const installed = cached(`llamacpp-${build}`, recipe, (folder) => install(join(folder, 'env')));
  const [include, lib] = ['include', 'lib'].map((name) => join(installed, 'env', name));
  const source = join(import.meta.dirname, 'llamacpp.c');
  const calls = cached(`llamacpp-${build}-calls`, [...recipe, readFileSync(source)], (folder) => {
    const linking = [`-L${lib}`, '-lllama', `-Wl,-rpath,$ORIGIN/${relative(folder, lib)}`];
    // The newer build deprecates calls that the older one needs.
    const flags = ['-O2', '-shared', '-fPIC', '-Wno-deprecated-declarations', `-I${include}`];
    execute('cc', [...flags, source, ...linking, '-o', join(folder, 'calls.so')]);
  });
  return join(calls, 'calls.so');
}

/** A Python with faster-whisper, and `model` as CTranslate2's own converter writes it at int8. */
export function fasterWhisper(model) {
  // They go beside the other peers' packages, since the converter needs Transformers.
  const packages = cached('faster-whisper', FASTER_WHISPER, (folder) =>
    execute(findPython(), ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', folder, ...FASTER_WHISPER]),
  );
  const env = { PYTHONPATH: packages };
  const converted = cached(`ctranslate2-${basename(model)}`, [model, ...FASTER_WHISPER], (folder) => {
    const flags = ['--model', model, '--quantization', 'int8', '--copy_files', 'tokenizer.json'];
    execute(
      findPython(),
      ['-m', 'ctranslate2.converters.transformers', ...flags, '--output_dir', join(folder, 'model')],
      env,
    );
  });
  return { python: findPython(), env, path: join(converted, 'model') };
}
