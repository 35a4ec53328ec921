// F2G's evidence encoder on Moment-DETR's spans: pnpm vtg train --model examples/evidence-detr.ts ...
import * as tf from '@tensorflow/tfjs';
import { type Context, fromCenterWidth, type ModelInputs, type Pair, type Tokens, tidy, toSteps } from '@vtg/core';
import { SpanEvidenceEncoder } from '@vtg/f2g';
import { MomentDetr, type MomentDetrOptions, type MomentDetrOutput, momentDetr } from '@vtg/pipeline';

class EvidenceDetr extends MomentDetr {
  readonly evidence: SpanEvidenceEncoder;

  constructor(options: MomentDetrOptions & ModelInputs) {
    super(options);
    const [, dim] = this.queries.weight.shape;
    this.evidence = new SpanEvidenceEncoder({ dim, outputDim: 1, layers: 1, seed: options.seed });
  }

  override forward(pair: Pair<Tokens>, ctx?: Context): MomentDetrOutput {
    return tidy(() => {
      const output = super.forward(pair, ctx);
      const spans = output.spans.arraySync().map((moments, row) => {
        const steps = pair.video.mask.lengths[row];
        const time = { steps, step: 1, duration: steps };
        return moments.map((moment) => toSteps(fromCenterWidth(moment, time), time));
      });
      const { values } = this.evidence.forward({ latents: output.clips, spans }, ctx); // [B, N, tokens, 1]
      return { ...output, logits: tf.add<tf.Tensor2D>(output.logits, tf.mean(values, [2, 3])) };
    });
  }
}

export default {
  ...momentDetr,
  kind: 'evidence-detr',
  create: (options) => new EvidenceDetr(options),
} satisfies typeof momentDetr;
