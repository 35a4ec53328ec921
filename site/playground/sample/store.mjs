// Writes the sample's stored vectors. Run it when the sample, the suggestions or the default model changes:
//   pnpm build:code && node site/playground/sample/store.mjs
import { writeFileSync } from 'node:fs';
import { encodeSample } from './encode.mjs';

for (const [name, bytes] of Object.entries(await encodeSample()))
  writeFileSync(new URL(`${name}.safetensors`, import.meta.url), bytes);
