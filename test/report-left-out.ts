import { readdirSync } from 'node:fs';

/** After a run without `VTG_DATA`, names the suites that were left out. */
export function teardown() {
  if (process.env.VTG_DATA) return;
  const suites = readdirSync('packages').flatMap((name) =>
    readdirSync(`packages/${name}/test`, { recursive: true })
      .filter((file) => file.endsWith('.data.test.ts'))
      .map((file) => `  packages/${name}/test/${file}`),
  );
  console.log(
    `VTG_DATA is not set, so these suites on real data were left out (see docs/data.md):\n${suites.join('\n')}`,
  );
}
