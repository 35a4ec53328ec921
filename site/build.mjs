// Builds the site into site/dist. It fails on a missing doc comment, equation or example, and on a dead link.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ENTRIES, GUIDES, ROOT } from './entries.mjs';
import { HEADERS_FILE } from './isolation.mjs';
import { deadLinks } from './links.mjs';
import { buildPlayground } from './playground/build.mjs';
import { buildReference } from './reference.mjs';

const out = join(ROOT, 'site/dist');
const { GITHUB_SERVER_URL, GITHUB_REPOSITORY, GITHUB_SHA } = process.env;
const repository = GITHUB_REPOSITORY
  ? `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/blob/${GITHUB_SHA}/`
  : pathToFileURL(ROOT).href;

const links = { Playground: 'playground/index.html' };
const problems = await buildReference({ root: ROOT, entries: ENTRIES, guides: GUIDES, out, repository, links });
await buildPlayground(join(out, 'playground'));
writeFileSync(join(out, '_headers'), HEADERS_FILE);

const pages = readdirSync(out, { recursive: true }).filter((path) => path.endsWith('.html'));
const markdown = execFileSync('git', ['ls-files', '-zco', '--exclude-standard', '*.md'], {
  cwd: ROOT,
  encoding: 'utf8',
})
  .split('\0')
  .filter((path) => path && existsSync(join(ROOT, path)));
problems.push(...deadLinks(out, pages), ...deadLinks(ROOT, markdown));

if (problems.length > 0) {
  console.error(problems.join('\n'));
  process.exitCode = 1;
} else console.log(`Wrote ${pages.length} pages to ${out}.`);
