import type { Chat } from '@vtg/core';
import { naming } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson, readText } from '../hub/read.js';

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

export async function readChatFiles(files: ModelFiles): Promise<ChatFiles> {
  const { chat_template, ...config } = await readJson(files, 'tokenizer_config.json');
  const template = (await files.has(TEMPLATE_FILE)) ? await readText(files, TEMPLATE_FILE) : chat_template;
  if (!template || typeof template !== 'string')
    throw new VtgError('UNSUPPORTED', 'the model has no chat template. Use its instruction-tuned version.');
  return { tokenizer: await readJson(files, 'tokenizer.json'), config, template };
}

export async function createChat({ tokenizer, config, template }: ChatFiles): Promise<Chat> {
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
  const render = (system: string): string => {
    const messages = [
      { role: 'system', content: system },
      { role: 'user', content: USER_TURN },
    ];
    try {
      return compiled.render({ ...special, messages, add_generation_prompt: true, enable_thinking: false });
    } catch (cause) {
      throw new VtgError('UNSUPPORTED', `the model's chat template failed: ${(cause as Error).message}`, { cause });
    }
  };
  return {
    end: tokenOf(special.eos_token ?? 'the end of a turn'),
    tokenOf,
    encode: (text) => plain.encode(text, { add_special_tokens: false }).ids,
    decode: (tokens) => (tokens.length > 0 ? whole.decode([...tokens], { clean_up_tokenization_spaces: false }) : ''),
    isPlain: (id) => !added.has(id) && whole.id_to_token(id) !== undefined,
    frame(system) {
      const [before, after, again] = render(system)
        .split(USER_TURN)
        .map((part) => whole.encode(part, { add_special_tokens: false }).ids);
      if (!after || again)
        throw new VtgError('UNSUPPORTED', "the model's chat template does not show the user's turn exactly once.");
      return { before, after };
    },
  };
}
