import type { PreTrainedModel, PretrainedConfig, Tensor } from '@huggingface/transformers';
import type { ModelFiles } from '@vtg/models';
import {
  type Adapter,
  type FrameNetwork,
  type Networks,
  readJson,
  readPreprocessing,
  type TextNetwork,
} from '@vtg/models/internal';
import { type Graph, type Layout, parseLayout } from './layout.js';
import { importTransformers, type Transformers } from './transformers.js';

/** What the adapter needs that differs between Node and a browser. */
export interface OnnxHost {
  readonly threads?: number;
  /** The files of a graph and its weights, from those that the configuration declares. The graph is the first. */
  filesOf?(files: ModelFiles, declared: readonly string[]): Promise<string[]>;
  /** The SHA-256 of `preamble` followed by the files' bytes, in hexadecimal. */
  hash(files: ModelFiles, preamble: string, paths: readonly string[]): Promise<string>;
  /** Calls `open` with a location at which transformers.js finds these files. */
  lend<T>(files: ModelFiles, paths: readonly string[], open: (location: string) => Promise<T>): Promise<T>;
}

const LOADERS = {
  model: 'AutoModel',
  text_model: 'CLIPTextModelWithProjection',
  vision_model: 'CLIPVisionModelWithProjection',
} as const;

/** Those of `CLIPImageProcessor` in Python, which a model was trained with. */
const CLIP_PROCESSOR = {
  size: 224,
  do_center_crop: true,
  image_mean: [0.48145466, 0.4578275, 0.40821073],
  image_std: [0.26862954, 0.26130258, 0.27577711],
};

interface Located {
  readonly graph: Graph;
  readonly subfolder: string;
  readonly paths: readonly string[];
}

async function locate(files: ModelFiles, layout: Layout, graph: Graph, host: OnnxHost): Promise<Located | undefined> {
  for (const subfolder of ['onnx', '']) {
    const declared = layout.filesOf(graph).map((name) => (subfolder ? `${subfolder}/${name}` : name));
    if (await files.has(declared[0]))
      return { graph, subfolder, paths: ((await host.filesOf?.(files, declared)) ?? declared).toSorted() };
  }
  return undefined;
}

/** A copy of each item of a batch that the graph gave. */
function rowsOf(tensor: Tensor | undefined, what: string): Float32Array[] {
  if (tensor?.type !== 'float32') throw new Error(`the ONNX graph gives no float32 ${what}.`);
  const width = tensor.size / tensor.dims[0];
  const values = tensor.data as Float32Array;
  return Array.from({ length: tensor.dims[0] }, (_, row) => values.slice(row * width, (row + 1) * width));
}

/** All texts of a batch have one length, so no mask has to be trusted. */
function textNetwork({ Tensor, ones }: Transformers, model: PreTrainedModel, isClip: boolean): TextNetwork {
  return {
    async run(batch) {
      const shape = [batch.length, batch[0].length];
      const input_ids = new Tensor('int64', BigInt64Array.from(batch.flat(), BigInt), shape);
      const outputs: Record<string, Tensor | undefined> = await model({ input_ids, attention_mask: ones(shape) });
      if (isClip) {
        const projected = rowsOf(outputs.text_embeds, 'text_embeds. Export it with its projection');
        return projected.map((pooled) => ({ values: pooled, steps: 1, dim: pooled.length, pooled }));
      }
      const own = outputs.sentence_embedding && rowsOf(outputs.sentence_embedding, 'sentence_embedding');
      const tokens = rowsOf(outputs.last_hidden_state ?? outputs.token_embeddings, 'vector for each token');
      return tokens.map((values, at) => ({
        values,
        steps: shape[1],
        dim: values.length / shape[1],
        pooled: own?.[at],
      }));
    },
    dispose: async () => void (await model.dispose()),
  };
}

function frameNetwork({ Tensor }: Transformers, model: PreTrainedModel, size: number): FrameNetwork {
  return {
    async run(frames) {
      const values = new Float32Array(frames.length * 3 * size * size);
      for (const [at, frame] of frames.entries()) values.set(frame, at * frame.length);
      const { image_embeds } = await model({
        pixel_values: new Tensor('float32', values, [frames.length, 3, size, size]),
      });
      return rowsOf(image_embeds, 'image_embeds. Export it with its projection');
    },
    dispose: async () => void (await model.dispose()),
  };
}

async function open(files: ModelFiles, host: OnnxHost): Promise<Networks> {
  const config = await readJson(files, 'config.json');
  const layout = parseLayout(config);
  const library = await importTransformers(layout.type);
  const text = (await locate(files, layout, layout.textGraph, host)) as Located;

  async function load({ graph, subfolder, paths }: Located, signal?: AbortSignal): Promise<PreTrainedModel> {
    await files.download(paths, signal);
    const options = {
      config: config as unknown as PretrainedConfig,
      subfolder,
      dtype: 'fp32',
      session_options: { intraOpNumThreads: host.threads, interOpNumThreads: 1 },
    } as const;
    return host.lend(files, paths, (location) => library[LOADERS[graph]].from_pretrained(location, options));
  }
  const isClip = layout.type === 'clip';
  const shared = {
    name: layout.name,
    positions: layout.positions,
    pads: false,
    digest: (preamble: string) => files.download(text.paths).then(() => host.hash(files, preamble, text.paths)),
    loadText: async (signal?: AbortSignal) => textNetwork(library, await load(text, signal), isClip),
  };
  if (!isClip) {
    // Configurations name the width in many ways, and a vector cannot be wrong about it.
    const network = await shared.loadText();
    const [{ dim, pooled }] = await network.run([[0]]).finally(() => network.dispose());
    return { ...shared, dim, weights: text.paths, pools: pooled !== undefined };
  }

  const vision = await locate(files, layout, 'vision_model', host);
  const preprocessing = await readPreprocessing(files, CLIP_PROCESSOR);
  async function loadFrames(signal?: AbortSignal): Promise<FrameNetwork> {
    if (!vision)
      throw new Error("it has no onnx/vision_model.onnx. CLIP's image tower must be exported to ONNX, in float32.");
    return frameNetwork(library, await load(vision, signal), preprocessing.size);
  }
  return {
    ...shared,
    dim: layout.projection,
    weights: [...text.paths, ...(vision?.paths ?? [])],
    frames: { preprocessing, fit: 'crop', step: 1, load: loadFrames },
  };
}

/** Runs CLIP, and sentence models of any architecture, from their float32 ONNX exports through transformers.js. */
export function onnxAdapter(host: OnnxHost): Adapter {
  return {
    async takes(files) {
      const config = await readJson(files, 'config.json');
      const layout = parseLayout(config);
      // The one graph of another model of images would be taken for a sentence model's.
      if (layout.type !== 'clip' && (config.vision_config ?? config.image_size) !== undefined) return false;
      return (await locate(files, layout, layout.textGraph, host)) !== undefined;
    },
    open: (files) => open(files, host),
  };
}
