import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const PACKAGES = [
  'torch==2.13.0',
  'numpy',
  'scipy',
  'safetensors',
  'packaging',
  'threadpoolctl',
  'transformers==5.27.1',
  'peft==0.22.0',
  'sentencepiece',
  'protobuf',
  'onnx==1.24.0',
  'onnxruntime==1.32.0',
  'gguf==0.19.0',
  'tensorboard==2.22.0',
];

/** Fails unless each package that it is given is installed, in the version after its `==`. */
const EXPECT_INSTALLED = `
import sys, importlib.metadata
for name, _, wanted in (package.partition("==") for package in sys.argv[1:]):
    assert importlib.metadata.version(name).startswith(wanted)`;

/** A Python with the peers: `VTG_PYTHON`, or one that is set up in `.cache/` on first use. The product needs none. */
export function findPython() {
  if (process.env.VTG_PYTHON) return process.env.VTG_PYTHON;
  const folder = join(import.meta.dirname, '../../.cache/python');
  const python = join(folder, 'bin/python');
  if (spawnSync(python, ['-c', EXPECT_INSTALLED, ...PACKAGES]).status !== 0) {
    console.error(`Installing ${PACKAGES.join(', ')} into ${folder}...`);
    const toStderr = { stdio: ['ignore', 2, 2] };
    execFileSync('python3', ['-m', 'venv', folder], toStderr);
    execFileSync(python, ['-m', 'pip', 'install', '--quiet', ...PACKAGES], toStderr);
  }
  return python;
}
