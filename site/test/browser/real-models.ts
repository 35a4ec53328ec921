import { join } from 'node:path';

export {
  DEFAULT_CLIP as CLIP,
  DEFAULT_SPEECH as SPEECH,
  DEFAULT_TEXT as TEXT,
} from '../../../packages/pipeline/src/encoders/defaults.js';

export const SAMPLE = join(import.meta.dirname, '../../../packages/pipeline/sample/sample.mp4');
