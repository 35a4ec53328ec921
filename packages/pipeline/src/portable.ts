export type { RuntimeOptions } from './encoders/options.js';
export type {
  Calibrations,
  Finder,
  FinderOptions,
  FoundMoment,
  IndexedVideo,
  IndexingOptions,
  IndexProgress,
  Label,
  Search,
  SearchOptions,
  Source,
  Speech,
  Transcript,
  VectorSpace,
  VectorTrack,
  VideoPart,
  VideoVectors,
} from './finder/contracts.js';
export { type BuiltInExtras, builtInModels } from './models.js';
export {
  MomentDetr,
  type MomentDetrOptions,
  type MomentDetrOutput,
  momentDetr,
} from './moment-detr.js';
export { reportPage } from './report/page/page.js';
export type { ReportedFolder, ReportedMoment, ReportedVideo, SearchReport } from './report/page/report.js';
export { formatChapters } from './results/chapters.js';
export { formatSubtitles } from './subtitles/format.js';
export { parseSubtitles } from './subtitles/parse.js';
export type { Cue } from './video/contracts.js';
