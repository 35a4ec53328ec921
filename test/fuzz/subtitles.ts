import { ok } from 'node:assert';
import { parseSubtitles } from '../../packages/pipeline/src/subtitles/parse.js';
import { regroupCues } from '../../packages/pipeline/src/subtitles/regroup.js';
import type { Target } from './fuzzer.js';
import { seedFiles } from './seed-files.js';

export const subtitles: Target = {
  seeds: () => [
    ...seedFiles('packages/pipeline/test/fixtures', /\.(srt|vtt|ass)$|subtitles.*\.json$/),
    '1\n00:00:01,000 --> 00:00:03,500\n<i>Knead</i> the {\\an8}dough &amp; wait.\n\n2\n00:00:04,000 --> 00:00:06,000\n- Yes.\n- No.\n\n',
    'WEBVTT\nLanguage: en\n\nNOTE a note\n\nid\n00:01.000 --> 00:03.000 align:start\n<v Ann>knead<00:02.000><c> the dough</c>\n\n00:03.000 --> 00:05.000\nknead the dough\nand wait\n\n',
    '{"language": "en", "segments": [{"start": 0, "end": 90, "text": " a b", "words": [{"word": " a", "start": 0, "end": 1}, {"word": " b", "start": 80, "end": 90}]}]}',
    '{"transcription": [{"offsets": {"from": 0, "to": 2000}, "text": " knead"}, {"offsets": {"from": 2000, "to": 4000}, "text": " wait"}]}',
    '{"chunks": [{"timestamp": [0, 2.5], "text": " knead"}, {"timestamp": [2.5, null], "text": " wait"}]}',
  ],
  pieces: [
    ...'--> WEBVTT NOTE STYLE <i> </i> <v <c. <rt> <font <00:02.000> &amp; &#x {\\ {\\p1} {\\k10} \\N'.split(' '),
    ...'[Events] Format: Dialogue: Comment: segments chunks words timestamp start end text null 00: 1:'.split(' '),
    ...[' --> ', 'word ', 'a. ', 'a\n', '\n00:01.000 --> 00:02.000\n', '\n\n1\n00:00:01,000 --> 99:00:00,000\na b\n'],
  ],
  parse(input) {
    let warnings = 0;
    const cues = regroupCues(parseSubtitles(input, { onWarning: () => void warnings++ }));
    cues.forEach(({ start, end, text }, i) => {
      ok(start >= 0 && start <= end && Number.isFinite(end), 'a cue is no span');
      ok(i === 0 || cues[i - 1].start <= start, 'the cues are out of order');
      ok(text.trim() !== '' && !text.includes('\n'), 'a cue is not one line of words');
    });
    return `${Math.min(cues.length, 20)} cues, ${Math.min(warnings, 5)} warnings`;
  },
};
