import { type CalibrationLabel, fitCalibration, type TextEncoder } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { isTower } from '../encoders/tower.js';
import type { Calibrations, Label, Source } from './contracts.js';
import { forQueries } from './encoders.js';
import { type StoredIndex, toFeatures } from './index-file.js';
import type { Reading } from './reader.js';

/** Frames have cuts, at which the smoothing of scores must stop. */
const SCENE_CHANGE = { frames: 0.2, words: undefined };

/** Fits a calibration for each kind of track that the labelled videos have. */
export async function calibrate(
  labels: readonly Label[],
  reading: Reading,
  read: (source: Source) => Promise<StoredIndex>,
  signal?: AbortSignal,
): Promise<Calibrations> {
  if (!Array.isArray(labels) || labels.length === 0 || !labels.every((label) => typeof label?.query === 'string'))
    throw new VtgError('INVALID_ARGUMENT', 'calibrate: give a list of labels, each { video, query, spans }.');
  // Only a trained model has a tower, and its encoders are open already.
  if (reading.isTrained && isTower((await reading.frames?.()) ?? {}))
    throw new VtgError(
      'UNSUPPORTED',
      'calibrate: visual tokens are not compared with text, so there is nothing to fit.',
    );
  const names = new Map<Source, string>();
  const indexes = new Map<string, StoredIndex>();
  for (const { video } of labels) {
    if (names.has(video)) continue;
    const name = typeof video === 'string' ? video : `video ${names.size + 1}`;
    names.set(video, name);
    indexes.set(name, await read(video));
  }
  const named: CalibrationLabel[] = labels.map(({ video, spans = [], ...rest }) => ({
    ...rest,
    spans,
    video: names.get(video) as string,
  }));

  const fitted: Record<string, Calibrations['frames']> = {};
  for (const reads of ['frames', 'words'] as const) {
    const tracksOf = (video: string) =>
      (indexes.get(video) as StoredIndex).tracks.filter((track) => track.reads === reads);
    const own = named.filter(({ video }) => tracksOf(video).length > 0);
    if (own.length === 0) continue;
    const features = { read: async (video: string) => toFeatures(indexes.get(video) as StoredIndex, tracksOf(video)) };
    const text = forQueries((await reading[reads]?.()) as TextEncoder);
    fitted[reads] = await fitCalibration(own, { features, text, sceneChange: SCENE_CHANGE[reads], signal });
  }
  return fitted;
}
