import type { FileSource } from '@vtg/core';
import { z } from 'zod';
import { hasFile, readJson, readText } from './files.js';

const TEMPLATE_FILE = 'chat_template.jinja';

/** Stands for the user's turn while the template is rendered, so that no user's text ever passes through that. */
const USER_TURN = '\u0000user\u0000';

/** A model's tokenizer and chat template. */
export interface Chat {
  /** The token that ends a turn. */
  readonly end: number;
  /** Plain text as tokens. Whatever looks like a special token in it stays text. */
  encode(text: string): number[];
  decode(tokens: readonly number[]): string;
  /** The token of one character, such as a digit. */
  tokenOf(character: string): number;
  /** Whether free text may hold a token: it is known, and not special. */
  isPlain(token: number): boolean;
  /** The tokens before the text of the user's turn, and those from there to where the answer starts. */
  frame(system: string): { readonly before: number[]; readonly after: number[] };
}

const token = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .optional()
  .catch(undefined);
const settings = z.object({
  bos_token: token,
  eos_token: token,
  chat_template: z.string().optional().catch(undefined),
});

/** Reads `tokenizer.json`, `tokenizer_config.json` and, if there is one, `chat_template.jinja`. */
export async function readChat(source: FileSource): Promise<Chat> {
  const [{ Tokenizer }, { Template }] = await Promise.all([
    import('@huggingface/tokenizers'),
    import('@huggingface/jinja'),
  ]);
  const [definition, config] = await Promise.all(
    ['tokenizer.json', 'tokenizer_config.json'].map((file) => readJson(source, file)),
  );
  const { chat_template, ...special } = settings.parse(config);
  const template = (await hasFile(source, TEMPLATE_FILE)) ? await readText(source, TEMPLATE_FILE) : chat_template;
  if (!template) throw new Error('the model has no chat template. Use its instruction-tuned version.');

  const [whole, plain] = [definition, { ...definition, added_tokens: [] }].map((json) => new Tokenizer(json, config));
  const added = whole.get_added_tokens_decoder();
  const tokenOf = (text: string): number => {
    const found = whole.token_to_id(text);
    if (found === undefined) throw new Error(`the tokenizer has no token for ${JSON.stringify(text)}.`);
    return found;
  };
  return {
    end: tokenOf(special.eos_token ?? 'the end of a turn'),
    tokenOf,
    encode: (text) => plain.encode(text, { add_special_tokens: false }).ids,
    decode: (tokens) => (tokens.length > 0 ? whole.decode([...tokens], { clean_up_tokenization_spaces: false }) : ''),
    isPlain: (id) => !added.has(id) && whole.id_to_token(id) !== undefined,
    frame(system) {
      const messages = [
        { role: 'system', content: system },
        { role: 'user', content: USER_TURN },
      ];
      const text = new Template(template).render({
        ...special,
        messages,
        add_generation_prompt: true,
        enable_thinking: false,
      });
      const [before, after, again] = text
        .split(USER_TURN)
        .map((part) => whole.encode(part, { add_special_tokens: false }).ids);
      if (!after || again) throw new Error("the model's chat template does not show the user's turn exactly once.");
      return { before, after };
    },
  };
}
