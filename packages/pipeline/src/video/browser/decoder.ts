import { VtgError } from '@vtg/metrics';
import type { InputTrack } from 'mediabunny';

/** Throws if this browser cannot decode a track. */
export async function checkDecoder(track: InputTrack): Promise<void> {
  if (await track.canDecode()) return;
  const [kind, decoder, usual] = track.isVideoTrack()
    ? ['video', 'VideoDecoder', 'H.264 or VP9']
    : ['sound', 'AudioDecoder', 'AAC or Opus'];
  if (!(decoder in globalThis)) {
    throw new VtgError(
      'SETUP',
      `there is no WebCodecs decoder here for its ${kind}. It needs a recent browser, and a page on https or localhost.`,
    );
  }
  const codec = (await track.getCodec()) ?? String(await track.getInternalCodecId());
  throw new VtgError(
    'UNSUPPORTED',
    `this browser cannot decode its ${kind} (${codec}). Convert it to ${usual}, or index it on a server.`,
  );
}
