import type { Chat } from '@vtg/core';
import { naming } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson, readOptionalJson, readText } from '../hub/read.js';

const TEMPLATE_FILE = 'chat_template.jinja';

/** Stands for the user's turn while the template is rendered, so that no user's text ever passes through that. */
const USER_TURN = '\u0000user\u0000';

const token = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .optional()
  .catch(undefined);
const specialTokens = z.object({ bos_token: token, eos_token: token });

/** All that decides how a text becomes tokens. */
export interface ChatFiles {
  /** `tokenizer.json`. */
  readonly tokenizer: object;
  /** `tokenizer_config.json`, without a template. */
  readonly config: object;
  readonly template: string;
}

/** A chat, with what it takes to put markers of our own into the user's turn. */
export interface MarkedChat extends Chat {
  /** As `frame`, but as text, and with no system message unless one is given. */
  frameText(system?: string): { readonly before: string; readonly after: string };
  /** Tokenizes text in which special tokens count as such. Never give it a user's text. */
  encodeMarked(text: string): number[];
}

/** A multimodal model may keep its template in a file of its processor's, and gives a message as a list of parts. */
export interface ChatKind {
  readonly multimodal?: boolean;
}

export async function readChatFiles(files: ModelFiles, { multimodal }: ChatKind = {}): Promise<ChatFiles> {
  const { chat_template, ...config } = await readJson(files, 'tokenizer_config.json');
  const ofProcessor = multimodal ? await readOptionalJson(files, 'chat_template.json') : undefined;
  const template = (await files.has(TEMPLATE_FILE))
    ? await readText(files, TEMPLATE_FILE)
    : (ofProcessor?.chat_template ?? chat_template);
  if (!template || typeof template !== 'string')
    throw new VtgError('UNSUPPORTED', 'the model has no chat template. Use its instruction-tuned version.');
  return { tokenizer: await readJson(files, 'tokenizer.json'), config, template };
}

export async function createChat({ tokenizer, config, template }: ChatFiles, kind: ChatKind = {}): Promise<MarkedChat> {
  const [{ Tokenizer }, { Template }] = await Promise.all([
    import('@huggingface/tokenizers'),
    import('@huggingface/jinja'),
  ]);
  const [whole, plain] = await naming(
    'tokenizer.json',
    () => [tokenizer, { ...tokenizer, added_tokens: [] }].map((json) => new Tokenizer(json, config)),
    'MODEL_UNAVAILABLE',
  );
  const compiled = await naming('the chat template', () => new Template(template), 'UNSUPPORTED');
  const special = specialTokens.parse(config);
  const added = whole.get_added_tokens_decoder();
  const tokenOf = (text: string): number => {
    const found = whole.token_to_id(text);
    if (found === undefined)
      throw new VtgError('UNSUPPORTED', `the tokenizer has no token for ${JSON.stringify(text)}.`);
    return found;
  };
  const message = (role: string, text: string): object => ({
    role,
    content: kind.multimodal ? [{ type: 'text', text }] : text,
  });
  const render = (system?: string): string => {
    const messages = [...(system === undefined ? [] : [message('system', system)]), message('user', USER_TURN)];
    try {
      return compiled.render({ ...special, messages, add_generation_prompt: true, enable_thinking: false });
    } catch (cause) {
      throw new VtgError('UNSUPPORTED', `the model's chat template failed: ${(cause as Error).message}`, { cause });
    }
  };
  const frameText: MarkedChat['frameText'] = (system) => {
    const parts = render(system).split(USER_TURN);
    if (parts.length !== 2)
      throw new VtgError('UNSUPPORTED', "the model's chat template does not show the user's turn exactly once.");
    return { before: parts[0], after: parts[1] };
  };
  const encodeMarked = (text: string): number[] => whole.encode(text, { add_special_tokens: false }).ids;
  return {
    frameText,
    encodeMarked,
    end: tokenOf(special.eos_token ?? 'the end of a turn'),
    tokenOf,
    encode: (text) => plain.encode(text, { add_special_tokens: false }).ids,
    decode: (tokens) => (tokens.length > 0 ? whole.decode([...tokens], { clean_up_tokenization_spaces: false }) : ''),
    isPlain: (id) => !added.has(id) && whole.id_to_token(id) !== undefined,
    frame(system) {
      const { before, after } = frameText(system);
      return { before: encodeMarked(before), after: encodeMarked(after) };
    },
  };
}
