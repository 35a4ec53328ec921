/** Text that a reader of subtitles might take for something else. */
export const TRICKY = [
  ...[
    '-->',
    '->',
    '→',
    '00:00:01,000 --> 00:00:02,000',
    '00:01.000 → 00:02.000',
    '00:00:05,000',
    '1:02',
    '42',
    '2',
    '0',
  ],
  ...['<i>', '</i>', '<b>bold</b>', '<v Ann>', '<rt>', '<br>', '<font color="red">', '<00:01.500>', 'a < b > c', '<'],
  ...['&', '&amp;', '&#65;', '&lt', '{\\an8}', '{b}', '{y:i}', '\\N', '\\h', '\\', '"', 'NaN', '日本語', '😀'],
  ...[
    'NOTE',
    'NOTE this',
    'WEBVTT',
    'STYLE',
    '[Script Info]',
    '[Events]',
    'Dialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,a',
  ],
];
