import type { Chat } from '@vtg/core';
import type { Span } from '@vtg/metrics';
import { choose, type Sampling } from '../reasoning/sampling.js';
import type { Clock } from './clock.js';
import type { Continuation } from './continuation.js';

/** Writes `START-END`, one character at a time, from those alone that still lead to a span inside the video. */
export async function writeSpan(text: Continuation, chat: Chat, clock: Clock, sampling?: Sampling): Promise<Span> {
  async function writeTime(least: number, most: number): Promise<number> {
    let written = '';
    for (let allowed = clock.next('', least, most); allowed.length > 0; allowed = clock.next(written, least, most))
      written += allowed[await text.write(allowed.map(chat.tokenOf), sampling)];
    return clock.read(written);
  }
  const start = await writeTime(0, clock.last - 1);
  text.append([chat.tokenOf('-')]);
  return { start: clock.seconds(start), end: clock.seconds(await writeTime(start + 1, clock.last)) };
}

/** Writes plain text until the turn ends, or for `most` tokens. It can hold no span ID and no special token. */
export async function writeFreely(text: Continuation, chat: Chat, most: number, sampling?: Sampling): Promise<string> {
  const written: number[] = [];
  while (written.length < most) {
    const logits = (await text.logits()).map((logit, token) =>
      token === chat.end || chat.isPlain(token) ? logit : -Infinity,
    );
    const token = choose(logits, sampling);
    if (token === chat.end) break;
    written.push(token);
    text.append([token]);
  }
  return chat.decode(written).trim();
}
