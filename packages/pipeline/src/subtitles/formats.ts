/** The formats that are read, in order of preference. */
const READ = ['srt', 'vtt', 'ass', 'ssa', 'json'];
/** Those that are not. They count as subtitles, so that the user hears of them. */
const NOT_READ = ['sbv', 'smi', 'sami', 'ttml', 'dfxp', 'scc', 'lrc', 'sub', 'sup', 'json3', 'srv3'];
const EXTENSIONS = [...READ, ...NOT_READ];

/** The lower, the more the format of a file of this name is preferred. It is -1 for what is no subtitles. */
export const formatRank = (name: string): number =>
  EXTENSIONS.indexOf(/\.([^.]*)$/.exec(name)?.[1].toLowerCase() ?? '');

export const isUnreadFormat = (name: string): boolean => formatRank(name) >= READ.length;

/** Whether a file's name is that of subtitles or of a transcript. */
export const isSubtitleName = (name: string): boolean => formatRank(name) >= 0;
