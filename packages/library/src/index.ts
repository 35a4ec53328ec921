/**
 * Search in many videos at once. Their vectors are kept in an embedded database, or in PostgreSQL.
 *
 * @packageDocumentation
 */

export type {
  Added,
  AddOptions,
  AddProgress,
  Library,
  LibraryFilter,
  LibraryMoment,
  LibraryOptions,
  LibrarySearch,
  LibrarySearchOptions,
  LibraryStatus,
  LibraryVideo,
  Metadata,
  VideoFailure,
  WorkOptions,
} from './contracts.js';
export { openLibrary } from './library.js';
