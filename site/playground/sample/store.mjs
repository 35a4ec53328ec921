// Writes the sample's stored vectors. README.md says when to run it.
import { writeFileSync } from 'node:fs';
import { encodeSample } from './encode.mjs';

for (const [name, bytes] of Object.entries(await encodeSample()))
  writeFileSync(new URL(`${name}.safetensors`, import.meta.url), bytes);
