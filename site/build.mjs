// Builds the site into site/dist. docs/contributing.md lists the faults on which it fails.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { wrongGuideDefaults } from './api/guide-defaults.mjs';
import { readApi } from './api/read.mjs';
import { wrongDefaults } from './api/stated-defaults.mjs';
import { API_FILE, DIST, ENTRIES, GUIDES, MARKDOWN_PAGES, ROOT } from './entries.mjs';
import { generateGuides, staleGuides } from './generated/guides.mjs';
import { HEADERS_FILE } from './isolation.mjs';
import { deadLinks, deadMarkdownLinks } from './links.mjs';
import { unlistedGuides } from './pages/guides.mjs';
import { writePages } from './pages/write.mjs';
import { buildPlayground } from './playground/build.mjs';
import { findRepository } from './repository.mjs';
import { widePages } from './widths.mjs';

const { api, problems } = await readApi(ROOT, ENTRIES);
mkdirSync(dirname(API_FILE), { recursive: true });
writeFileSync(API_FILE, JSON.stringify(api));
problems.push(
  ...wrongDefaults(api),
  ...wrongGuideDefaults(ROOT, GUIDES, api),
  ...staleGuides(ROOT, await generateGuides(api)),
);

rmSync(DIST, { recursive: true, force: true });
const site = writePages({ root: ROOT, guides: MARKDOWN_PAGES, api, repository: findRepository(ROOT), out: DIST });
await buildPlayground(join(DIST, 'playground'));
writeFileSync(join(DIST, '_headers'), HEADERS_FILE);
problems.push(
  ...site.problems,
  ...unlistedGuides(ROOT, MARKDOWN_PAGES),
  ...deadLinks(DIST, [...site.pages, 'playground/index.html']),
  ...deadMarkdownLinks(ROOT),
  ...(await widePages(DIST, site.pages)),
);

if (problems.length > 0) {
  console.error(problems.join('\n'));
  process.exitCode = 1;
} else console.log(`Wrote ${site.pages.length} pages and the playground to ${DIST}.`);
