export const SIGLIP_SIZE = '813 MB';
export const WHISPER_SIZE = '293 MB';

/** Whether an earlier visit has downloaded SigLIP, so that there is no need to ask. */
export async function hasSiglip(): Promise<boolean> {
  try {
    const kept = await (await caches.open('vtg-models')).keys();
    return kept.some(({ url }) => /\/siglip-base-patch16-224\/.*\/model\.safetensors$/.test(url));
  } catch {
    return false;
  }
}
