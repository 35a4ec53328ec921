import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';

/** A path as one word of a shell's command. */
const quoted = (path: string): string => (/^[\w@./\\:-]+$/.test(path) ? path : `"${path}"`);

/** The command that searches the sample video, from the folder that the user is in. */
export function sampleAdvice(): string {
  const manifest = createRequire(import.meta.url).resolve('@vtg/pipeline/package.json');
  const sample = relative('.', join(dirname(manifest), 'sample', 'sample.mp4'));
  const vtg = process.env.npm_package_name === 'vtg' ? 'npx --yes pnpm@10 vtg' : 'npx vtg';
  return `Next, search real pictures. It needs ffmpeg, and downloads SigLIP (813 MB) once:\n\n  ${vtg} find ${quoted(sample)} "a rabbit comes out of its hole" --html report.html`;
}
