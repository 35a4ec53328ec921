import { SpanEvidenceEncoder } from '@vtg/f2g';

console.log(new SpanEvidenceEncoder({ dim: 32 }).queries.shape.join());
