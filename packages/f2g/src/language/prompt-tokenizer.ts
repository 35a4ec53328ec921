import type { Chat } from '@vtg/core';
import type { ReasonerBatch } from '../reasoning/reasoner.js';
import { Clock } from './clock.js';
import { buildPrompt, type Prompt, type PromptOptions } from './prompt.js';
import type { TokenSpace } from './token-space.js';

/** What one answer token is: the citation, a character of the times, or any other. */
export type Role = 'id' | 'time' | 'text';

/** A batch as one tree of tokens, and the answer tokens to predict. */
export interface PackedBatch {
  readonly tokens: number[];
  readonly parents: number[];
  /** For each row, the token after which it answers. */
  readonly asked: number[];
  /** Each is predicted from the token at `place`. */
  readonly labels: { readonly place: number; readonly token: number; readonly role: Role }[];
}

/** Turns prompts and answers into tokens. */
export class PromptTokenizer {
  /** The chat template before the user's text, and after it. */
  readonly before: readonly number[];
  readonly after: readonly number[];

  constructor(
    private readonly chat: Chat,
    private readonly space: TokenSpace,
    private readonly options: Required<PromptOptions>,
  ) {
    const { system } = buildPrompt({ time: { steps: 1, step: 1, duration: 1 }, units: [] }, '', options);
    ({ before: this.before, after: this.after } = chat.frame(system));
  }

  /** @param row - The video's place in its batch. */
  context({ context }: Prompt, row: number): number[] {
    const { chat, space } = this;
    return context.flatMap((part) => {
      if (typeof part === 'string') return chat.encode(part);
      if (part.slot === 'video') return space.videoTokens(row);
      return part.slot === 'id' ? space.idToken(part.id) : space.evidenceTokens(row, part.id);
    });
  }

  question({ question }: Prompt): number[] {
    return [...this.chat.encode(question), ...this.after];
  }

  /** All rows share the system turn, and the rows of one video share its context. */
  pack(batch: ReasonerBatch): PackedBatch {
    const { texts, units, times, firstRows = units.map((_, row) => row) } = batch;
    if (!texts) throw new TypeError("LanguageReasoner: the batch has no texts. groundingData's batches do.");
    const packed: PackedBatch = { tokens: [], parents: [], asked: [], labels: [] };
    const grow = (from: number, tokens: readonly number[]): number =>
      tokens.reduce((parent, token) => {
        packed.parents.push(parent);
        return packed.tokens.push(token) - 1;
      }, from);

    const root = grow(-1, this.before);
    for (const first of new Set(firstRows)) {
      const promptOf = (row: number): Prompt =>
        buildPrompt({ time: times[first], units: units[first] }, texts[row].query, this.options);
      const video = grow(root, this.context(promptOf(first), first));
      for (const row of firstRows.keys()) {
        if (firstRows[row] !== first) continue;
        let place = grow(video, this.question(promptOf(row)));
        packed.asked[row] = place;
        const answer = this.answer(batch, row);
        for (const [at, label] of answer.entries()) {
          packed.labels.push({ ...label, place });
          if (at < answer.length - 1) place = grow(place, [label.token]);
        }
      }
    }
    return packed;
  }

  private answer({ cited, spans, times, texts }: ReasonerBatch, row: number): { token: number; role: Role }[] {
    const { chat, space, options } = this;
    const said = texts?.[row].answer;
    const as = (role: Role, tokens: number[]) => tokens.map((token) => ({ token, role }));
    return [
      ...as('id', options.cite && options.showPool ? [space.idToken(cited[row])] : []),
      ...[...new Clock(times[row]).writeSpan(spans[row][0])].flatMap((character) =>
        as(/\d/.test(character) ? 'time' : 'text', [chat.tokenOf(character)]),
      ),
      ...as('text', [...(said ? chat.encode(` ${said}`) : []), chat.end]),
    ];
  }
}
