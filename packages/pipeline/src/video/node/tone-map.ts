import type { Picture } from './probe.js';

/** In nits: HDR's white of paper (ITU-R BT.2408), and the usual brightest highlight. */
const [REFERENCE_WHITE, PEAK] = [203, 1000];
/** Light up to this share of the reference white stays as it is. What is brighter is pressed into the rest. */
const KNEE = 0.7;
/** From linear BT.2020 to linear BT.709, row by row (ITU-R BT.2407). */
const TO_BT709 = 'rr=1.6605:rg=-0.5876:rb=-0.0728:gr=-0.1246:gg=1.1329:gb=-0.0083:br=-0.0182:bg=-0.1006:bb=1.1187';

// These are ffmpeg's expressions. Each takes `ld(0)` from 0 to 1, and gives a value from 0 to 1.

/** From a signal to its light, as a share of the peak: the EOTFs of ITU-R BT.2100, for each channel on its own. */
const TO_LIGHT = {
  smpte2084: `st(1,pow(ld(0),1/78.84375));${10_000 / PEAK}*pow(max(ld(1)-0.8359375,0)/(18.8515625-18.6875*ld(1)),1/0.1593017578125)`,
  'arib-std-b67': 'pow(if(lte(ld(0),0.5),ld(0)*ld(0)/3,(exp((ld(0)-0.55991073)/0.17883277)+0.28466892)/12),1.2)',
};
/** From that light to an SDR signal: the knee, and then the inverse of BT.1886's gamma. */
const TO_SIGNAL = `st(1,ld(0)*${PEAK / REFERENCE_WHITE});pow(if(lte(ld(1),${KNEE}),ld(1),1-(1-${KNEE})*exp((${KNEE}-ld(1))/(1-${KNEE}))),1/2.4)`;

const lookUp = (curve: string): string =>
  `lutrgb=${['r', 'g', 'b'].map((channel) => `${channel}='st(0,val/maxval);maxval*clip(${curve},0,1)'`).join(':')}`;

/**
 * The filters that turn PQ and HLG into ordinary colours. They do without zscale, which many builds of ffmpeg lack.
 *
 * @param side - The picture is shrunk to this square first, which is far quicker. The shape of its pixels keeps its own.
 */
export function toneMapFilters({ hdr }: Picture, side: number): string[] {
  if (!hdr) return [];
  return [
    `scale=${side}:${side}:flags=bicubic+accurate_rnd+full_chroma_int:in_color_matrix=${hdr.isBt2020 ? 'bt2020' : 'bt709'}`,
    'format=rgb48le',
    lookUp(TO_LIGHT[hdr.transfer]),
    ...(hdr.isBt2020 ? [`colorchannelmixer=${TO_BT709}`] : []),
    lookUp(TO_SIGNAL),
    'setparams=color_trc=bt709:color_primaries=bt709',
  ];
}
