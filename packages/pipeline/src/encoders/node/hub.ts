import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** The Hugging Face hub, or the mirror in `HF_ENDPOINT`. It ends with a slash. */
export const hubAddress = (hub = 'https://huggingface.co'): string =>
  (process.env.HF_ENDPOINT || hub).replace(/\/*$/, '/');

/** Downloads one file of a model into `folder`. Gives false if the model has no such file. */
export async function fetchFile(name: string, file: string, folder: string, address = hubAddress()): Promise<boolean> {
  // Like transformers.js, this shows the token to no mirror.
  const token = new URL(address).hostname === 'huggingface.co' && process.env.HF_TOKEN;
  const response = await fetch(`${address}${name}/resolve/main/${file}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  if (!response.ok) await response.body?.cancel();
  if (response.status === 404) return false;
  if (!response.ok) throw new Error(`status ${response.status} for ${file}`);
  await mkdir(dirname(join(folder, file)), { recursive: true });
  await pipeline(response.body as unknown as AsyncIterable<Uint8Array>, createWriteStream(join(folder, file)));
  return true;
}
