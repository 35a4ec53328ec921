import type { PlacedVideo } from '@vtg/models';
import type { ReasonerBatch } from '../reasoning/reasoner.js';
import { Clock } from './clock.js';
import type { PromptTokenizer } from './prompt-tokenizer.js';

/** One token of an answer: the citation, a character of the times, or any other. */
interface Label {
  readonly token: number;
  readonly role: 'id' | 'time' | 'text';
}

/** A batch as one tree of tokens, and the answer tokens to predict. */
export interface PackedBatch {
  readonly tokens: number[];
  readonly parents: number[];
  readonly videos: PlacedVideo[];
  /** For each row, the token after which it answers. */
  readonly asked: number[];
  /** For each row, the token after which an empty query on its video would be answered, if that was asked for. */
  readonly unasked: number[];
  /** Each is predicted from the token at `place`. */
  readonly labels: (Label & { readonly place: number })[];
}

export function queriesOf({ texts }: Pick<ReasonerBatch, 'texts'>): string[] {
  if (!texts) throw new TypeError("LanguageReasoner: the batch has no texts. groundingData's batches do.");
  return texts.map(({ query }) => query);
}

/** @param first - The row whose slots the answer's video has. */
function answerOf({ chat, space, cites }: PromptTokenizer, batch: ReasonerBatch, row: number, first: number): Label[] {
  const said = batch.texts?.[row].answer;
  const as = (role: Label['role'], tokens: number[]): Label[] => tokens.map((token) => ({ token, role }));
  return [
    ...as('id', cites ? [space.idToken(first, batch.cited[row])] : []),
    ...[...new Clock(batch.times[row]).writeSpan(batch.spans[row][0])].flatMap((character) =>
      as(/\d/.test(character) ? 'time' : 'text', [chat.tokenOf(character)]),
    ),
    ...as('text', [...(said ? chat.encode(` ${said}`) : []), chat.end]),
  ];
}

/** All rows share the root, and the rows of one video share its context. */
export function pack(tokenizer: PromptTokenizer, batch: ReasonerBatch, { withEmptyQuery = false } = {}): PackedBatch {
  const { units, times, visualTokens, firstRows = units.map((_, row) => row) } = batch;
  const queries = queriesOf(batch);
  const packed: PackedBatch = { tokens: [], parents: [], videos: [], asked: [], unasked: [], labels: [] };
  const grow = (from: number, tokens: readonly number[]): number =>
    tokens.reduce((parent, token) => {
      packed.parents.push(parent);
      return packed.tokens.push(token) - 1;
    }, from);

  const root = grow(-1, tokenizer.root);
  for (const first of new Set(firstRows)) {
    const shown = { time: times[first], units: units[first], visualTokens: visualTokens?.[first] };
    const [context, offset] = [tokenizer.context(shown, first), packed.tokens.length];
    for (const { tokens, starts } of context.videos)
      packed.videos.push({ tokens, starts: starts.map((start) => offset + start) });
    const video = grow(root, context.tokens);
    const unasked = withEmptyQuery ? grow(video, tokenizer.question('')) : undefined;
    for (const row of firstRows.keys()) {
      if (firstRows[row] !== first) continue;
      if (unasked !== undefined) packed.unasked[row] = unasked;
      let place = grow(video, tokenizer.question(queries[row]));
      packed.asked[row] = place;
      const answer = answerOf(tokenizer, batch, row, first);
      for (const [at, label] of answer.entries()) {
        packed.labels.push({ ...label, place });
        if (at < answer.length - 1) place = grow(place, [label.token]);
      }
    }
  }
  return packed;
}
