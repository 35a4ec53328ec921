// Rewrites the guides that are made from the code: the commands, and the list of the layers.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readApi } from './api/read.mjs';
import { ENTRIES, ROOT } from './entries.mjs';
import { generateGuides } from './generated/guides.mjs';

const { api } = await readApi(ROOT, ENTRIES);
for (const [path, text] of Object.entries(await generateGuides(api))) {
  writeFileSync(join(ROOT, path), text);
  console.log(`Wrote ${path}.`);
}
