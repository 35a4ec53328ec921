import { z } from 'zod';

/** The ONNX graphs that a model can have: a sentence model's only one, and CLIP's two towers. */
export type Graph = 'model' | 'text_model' | 'vision_model';

const limit = z.number().optional().catch(undefined);
const chunks = z.union([z.boolean(), z.int().nonnegative()]).transform(Number);
const schema = z.object({
  _name_or_path: z.string().catch(''),
  model_type: z.string().catch('model'),
  max_position_embeddings: limit,
  projection_dim: limit,
  text_config: z.object({ max_position_embeddings: limit }).catch({}),
  'transformers.js_config': z
    .object({ use_external_data_format: z.union([chunks, z.record(z.string(), chunks)]) })
    .catch({ use_external_data_format: 0 }),
});

/** What a model's `config.json` says about it and its files. */
export interface Layout {
  readonly name: string;
  readonly type: string;
  readonly textGraph: Graph;
  /** The most tokens that it has positions for. */
  readonly positions: number;
  /** The width of CLIP's vectors. */
  readonly projection: number;
  /** The names of a graph's file and of the files of weights that are declared to lie beside it. */
  filesOf(graph: Graph): string[];
}

export function parseLayout(json: unknown): Layout {
  const config = schema.parse(Object(json));
  const isClip = config.model_type === 'clip';
  const external = config['transformers.js_config'].use_external_data_format;
  return {
    name: config._name_or_path.split(/[/\\]/).findLast((part) => /\w/.test(part)) ?? config.model_type,
    type: config.model_type,
    textGraph: isClip ? 'text_model' : 'model',
    // A saved configuration may leave out what has its default value.
    positions: isClip
      ? (config.text_config.max_position_embeddings ?? 77)
      : (config.max_position_embeddings ?? Infinity),
    projection: config.projection_dim ?? 512,
    filesOf(graph) {
      const file = `${graph}.onnx`;
      const length = typeof external === 'number' ? external : (external[file] ?? external[graph] ?? 0);
      return [file, ...Array.from({ length }, (_, at) => `${file}_data${at > 0 ? `_${at}` : ''}`)];
    },
  };
}
