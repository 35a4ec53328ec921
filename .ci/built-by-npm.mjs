// npm runs `prepare` twice when it installs from git. This succeeds the second time, which spares a second build.
import { existsSync } from 'node:fs';

const isBuilt = existsSync('packages/pipeline/dist/index.d.cts');
process.exitCode = isBuilt && !existsSync('node_modules/.pnpm') ? 0 : 1;
