import { readdirSync } from 'node:fs';

/** After a run without `VTG_DATA`, names the suites that were left out. */
export function teardown() {
  // Every vitest project inherits this file; the first to finish speaks for all.
  if (process.env.VTG_DATA || process.env.VTG_LEFT_OUT_REPORTED) return;
  process.env.VTG_LEFT_OUT_REPORTED = '1';
  const suites = readdirSync('packages').flatMap((name) =>
    readdirSync(`packages/${name}/test`, { recursive: true })
      .filter((file) => file.endsWith('.data.test.ts'))
      .map((file) => `  packages/${name}/test/${file}`),
  );
  console.log(
    `VTG_DATA is not set, so these suites on real data were left out (see docs/data.md):\n${suites.join('\n')}`,
  );
}
