// The quick check for those who edit guides: their links, and their widths on a phone and a laptop. It reads no code.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { MARKDOWN_PAGES, ROOT } from './entries.mjs';
import { deadMarkdownLinks } from './links.mjs';
import { unlistedGuides } from './pages/guides.mjs';
import { writePages } from './pages/write.mjs';
import { BOTH_WIDTHS, widePages } from './widths.mjs';

const out = join(ROOT, '.cache/site/guides');
rmSync(out, { recursive: true, force: true });
const site = writePages({ root: ROOT, guides: MARKDOWN_PAGES, api: [], out });
const problems = [
  ...site.problems,
  ...unlistedGuides(ROOT, MARKDOWN_PAGES),
  ...deadMarkdownLinks(ROOT),
  ...(await widePages(out, site.pages, BOTH_WIDTHS)),
];

if (problems.length > 0) {
  console.error(problems.join('\n'));
  process.exitCode = 1;
} else
  console.log(
    `The guides' links are alive, and their pages fit the screen. To see them, open ${join(out, 'index.html')}.`,
  );
