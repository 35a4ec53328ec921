/** Reads frames. */
export const DEFAULT_CLIP = 'google/siglip-base-patch16-224';

/** Transcribes speech. */
export const DEFAULT_SPEECH = 'openai/whisper-base';

/** Reads words in English. */
export const DEFAULT_TEXT = 'sentence-transformers/all-MiniLM-L6-v2';

/** Reads words when the subtitles or the query are in another language. */
export const MULTILINGUAL_TEXT = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';
