import { expect, test } from 'vitest';
import { folderWith } from '../../test/scratch.js';
import { deadLinks } from '../links.mjs';

test('dead links in Markdown', () => {
  const alive = ['b.md', 'b.md#vtg-score-v2', 'b.md#again-1', '#top', '../docs', 'https://example.com/x'];
  const dead = ['c.md', 'b.md#nowhere', '#again', '../..'];
  const root = folderWith({
    'docs/a.md': `# Top\n\n${[...alive, ...dead].map((link) => `[x](${link})`).join(' ')} <img src="x.png"> \`[x](code)\``,
    'docs/b.md': '## `vtg score`, v2\n## Again\n## Again',
  });
  expect(deadLinks(root, ['docs/a.md'])).toEqual(
    [...dead, 'x.png'].map((link) => `docs/a.md has a dead link: ${link}`),
  );
});

test('dead links in pages', () => {
  const alive = ['app/', 'app/index.html#here', '#'];
  const dead = ['bare/', 'app/#there', 'gone.html', '/app/'];
  const root = folderWith({
    'index.html': [...alive, ...dead].map((link) => `<a href="${link}"></a>`).join(''),
    'app/index.html': '<p id="here"></p>',
    'bare/file.txt': '',
  });
  expect(deadLinks(root, ['index.html'])).toEqual(dead.map((link) => `index.html has a dead link: ${link}`));
});
