// Run in a project that has vtg installed: compiles its types.mts, and our declarations, under each module resolution.
import { copyFileSync } from 'node:fs';
import ts from 'typescript';

copyFileSync('types.mts', 'types.cts');
const shared = { strict: true, noEmit: true, target: 'es2022', lib: ['es2022', 'esnext.disposable', 'dom'], types: [] };
const SETUPS = {
  node16: { files: ['types.mts', 'types.cts'], module: 'node16' },
  bundler: { files: ['types.mts'], module: 'esnext' },
};

// In place of `skipLibCheck`, which would hide a broken import in ours as `any`: tfjs's declarations do not pass.
const isOurs = ({ fileName }) => !fileName.includes('node_modules/') || /\/@?vtg\/(?!.*node_modules\/)/.test(fileName);

for (const [moduleResolution, { files, module }] of Object.entries(SETUPS)) {
  const { options } = ts.convertCompilerOptionsFromJson({ ...shared, module, moduleResolution }, '.');
  const host = ts.createCompilerHost(options);
  const program = ts.createProgram(files, options, host);
  const checked = program.getSourceFiles().filter(isOurs);
  const errors = checked.flatMap((file) => ts.getPreEmitDiagnostics(program, file));
  console.log(`${moduleResolution}: ${errors.length} errors in ${checked.length} files`);
  if (errors.length > 0) {
    console.error(ts.formatDiagnostics(errors, host));
    process.exitCode = 1;
  }
}
