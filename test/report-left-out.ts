import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

export const hasFfmpeg = () => spawnSync('ffmpeg', ['-version']).status === 0;

function report(reason, mark) {
  const suites = readdirSync('packages').flatMap((name) =>
    readdirSync(`packages/${name}/test`, { recursive: true })
      .filter((file) => file.includes(mark))
      .map((file) => `  packages/${name}/test/${file}`),
  );
  console.log(`${reason}, so these suites were left out:\n${suites.join('\n')}`);
}

/** After a run without the real data or without ffmpeg, names the suites that were left out. */
export function teardown() {
  if (!process.env.VTG_DATA) report('VTG_DATA is not set (see docs/data.md)', '.data.test.');
  if (!hasFfmpeg()) report('ffmpeg is not installed', '.ffmpeg.');
}
