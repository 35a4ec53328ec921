// Writes the public API of every entry point to api/. With `--check` it writes nothing there, and fails if a report is stale.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const work = `${process.cwd()}/.cache/api`;
const [declarations, reports] = [`${work}/declarations`, `${work}/reports`];
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Each file that a package's `exports` give to an ESM or a browser import. `./internal` is not public. */
function entriesOf(folder) {
  const manifest = `${process.cwd()}/packages/${folder}/package.json`;
  const { './internal': _, ...exported } = readJson(manifest).exports;
  const targets = Object.values(exported).flatMap((target) => [target.import, target.browser]);
  return targets.filter(Boolean).map(({ types }) => {
    const name = basename(types, '.d.ts');
    const report = name === 'index' ? folder : `${folder}-${name}`;
    return { manifest, report, file: `${declarations}/${folder}/src/${name}.d.ts` };
  });
}

function configOf({ manifest, report, file }, files) {
  const { compilerOptions } = readJson('tsconfig.base.json');
  const silent = { default: { logLevel: 'none' } };
  return ExtractorConfig.prepare({
    packageJsonFullPath: manifest,
    configObject: {
      projectFolder: process.cwd(),
      mainEntryPointFilePath: file,
      compiler: { overrideTsconfig: { compilerOptions, files } },
      newlineKind: 'lf',
      apiReport: {
        enabled: true,
        reportFileName: report,
        reportFolder: reports,
        reportTempFolder: `${work}/scratch`,
        // A type that is only reached through an export is public too.
        includeForgottenExports: true,
      },
      messages: {
        compilerMessageReporting: { default: { logLevel: 'error' } },
        extractorMessageReporting: { ...silent, 'ae-unresolved-link': { logLevel: 'none', addToApiReportFile: false } },
        tsdocMessageReporting: silent,
      },
    },
  });
}

// From the source, so that no build is needed and none can be stale.
rmSync(work, { recursive: true, force: true });
mkdirSync(reports, { recursive: true });
const emit = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly', '--noCheck', '--rootDir', 'packages'];
execFileSync('node', ['node_modules/typescript/bin/tsc', ...emit, '--outDir', declarations], { stdio: 'inherit' });

// A report imports the types of another package, and does not repeat them, only if that is found in node_modules.
const folders = readdirSync('packages');
for (const name of folders)
  cpSync(`${declarations}/${name}/src`, `${work}/node_modules/@vtg/${name}`, { recursive: true });

const entries = folders.flatMap(entriesOf);
const files = entries.map(({ file }) => file);
const configs = entries.map((entry) => configOf(entry, files));
const compilerState = CompilerState.create(configs[0], { additionalEntryPoints: files });
for (const config of configs) {
  const messageCallback = (message) => {
    message.handled = message.logLevel !== 'error';
  };
  const { succeeded } = Extractor.invoke(config, { compilerState, localBuild: true, messageCallback });
  if (!succeeded) throw new Error(`The API of ${config.mainEntryPointFilePath} could not be read.`);
}

if (!check) {
  rmSync('api', { recursive: true, force: true });
  cpSync(reports, 'api', { recursive: true });
} else if (spawnSync('git', ['--no-pager', 'diff', '--no-index', 'api', reports], { stdio: 'inherit' }).status !== 0) {
  console.error('The public API differs from api/. If you mean that, run `pnpm api` and commit the reports.');
  process.exitCode = 1;
}
