// F2G on a vision-language model, on pieces of the reels: zero-shot, +FT and +F2G. See docs/results.md.
//   VTG_DATA=... pnpm bench:f2g-vlm [--reasoner MODEL] [--cuts 1] [--only rows,stability,evidence,ids] [--jobs N]
import { useFastBackend } from '@vtg/kernels';
import { readFlags } from './accuracy/runs.mjs';
import { reelPieces } from './vlm/data-set.mjs';
import { vlmExperiment } from './vlm/experiment.mjs';
import { answerBySiglip } from './vlm/siglip.mjs';

const flags = readFlags({
  reasoner: 'HuggingFaceTB/SmolVLM2-256M-Video-Instruct',
  seeds: '0',
  cuts: '1',
  only: 'rows,stability,evidence',
});
await useFastBackend();
const dataSet = await reelPieces(flags.reasoner, Number(flags.cuts));
await vlmExperiment(dataSet, flags, { SigLIP: () => answerBySiglip(dataSet.testPieces) });
