import type { PreTrainedModel, PretrainedConfig } from '@huggingface/transformers';
import { naming } from '@vtg/core';
import { frameNetwork } from './frame-network.js';
import { type Graph, parseLayout, SUBFOLDERS } from './layout.js';
import { POOLING_FILE, type Pooling, parsePooling } from './pooling.js';
import { PREPROCESSOR_FILE, parsePreprocessing } from './preprocessing.js';
import type { FrameNetwork, Pretrained } from './pretrained.js';
import { TextNetwork } from './text-network.js';
import { importTransformers, type Transformers } from './transformers.js';

/** A model's files, on a disk or a server. Paths are relative to its folder. */
export interface ModelFiles {
  /** What errors call the model. */
  readonly label: string;
  /** Whether the digest covers CLIP's vision tower too. */
  readonly digestsVision: boolean;
  readonly threads?: number;
  /** Gives nothing if there is no such file. */
  text(path: string): Promise<string | undefined>;
  /** The paths of a graph and its weights, or none if it is not in `subfolder`. The graph is the first of `declared`. */
  weights(subfolder: string, declared: readonly string[]): Promise<string[]>;
  /** The SHA-256 of `preamble` followed by the files' bytes, in hexadecimal. */
  hash(preamble: string, paths: readonly string[]): Promise<string>;
  /** Calls `open` with a location at which transformers.js finds these files. */
  lend<T>(paths: readonly string[], open: (location: string) => Promise<T>): Promise<T>;
}

const GRAPHS = {
  model: { loader: 'AutoModel', needed: 'The model' },
  text_model: { loader: 'CLIPTextModelWithProjection', needed: "CLIP's text tower" },
  vision_model: { loader: 'CLIPVisionModelWithProjection', needed: "CLIP's vision tower" },
} as const;

interface Located {
  readonly graph: Graph;
  readonly subfolder: string;
  readonly paths: readonly string[];
}

function missing(graph: Graph): never {
  throw new Error(`it has no onnx/${graph}.onnx. ${GRAPHS[graph].needed} must be exported to ONNX, in float32.`);
}

async function optionalJson(files: ModelFiles, path: string): Promise<unknown> {
  const text = await files.text(path);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (cause) {
    throw new Error(`${path} cannot be read: ${(cause as Error).message}.`, { cause });
  }
}

async function neededJson(files: ModelFiles, path: string): Promise<unknown> {
  const json = await optionalJson(files, path);
  if (json === undefined) throw new Error(`a model needs a ${path}, and there is none.`);
  return json;
}

async function readPooling(files: ModelFiles): Promise<Pooling> {
  const json = await optionalJson(files, POOLING_FILE);
  return json === undefined ? 'mean' : parsePooling(json);
}

async function read(files: ModelFiles): Promise<Pretrained> {
  const config = Object(await neededJson(files, 'config.json')) as PretrainedConfig;
  const { name, isClip, positions, filesOf } = parseLayout(config);

  async function locate(graph: Graph): Promise<Located | undefined> {
    for (const subfolder of SUBFOLDERS) {
      const paths = await files.weights(subfolder, filesOf(graph));
      if (paths.length > 0) return { graph, subfolder, paths: paths.toSorted() };
    }
    return undefined;
  }

  function open(library: Transformers, { graph, subfolder, paths }: Located): Promise<PreTrainedModel> {
    const session_options = { intraOpNumThreads: files.threads, interOpNumThreads: 1 };
    return files.lend(paths, (location) =>
      library[GRAPHS[graph].loader].from_pretrained(location, { config, subfolder, dtype: 'fp32', session_options }),
    );
  }

  const textGraph = isClip ? 'text_model' : 'model';
  const text = (await locate(textGraph)) ?? missing(textGraph);
  const tokenizerConfig = Object(await neededJson(files, 'tokenizer_config.json'));
  const preprocessing = isClip ? parsePreprocessing(await neededJson(files, PREPROCESSOR_FILE)) : undefined;
  const pooling = isClip ? 'projection' : await readPooling(files);

  const preamble = JSON.stringify([preprocessing ?? pooling, await neededJson(files, 'tokenizer.json')]);
  const digest = await files.hash(preamble, text.paths);
  const id = `${name}@${digest.slice(0, 12)}`;
  const load = async (): Promise<TextNetwork> =>
    TextNetwork.load({
      tokenizer: Object(await neededJson(files, 'tokenizer.json')),
      tokenizerConfig,
      positions,
      pooling,
      open: (library) => open(library, text),
    });
  if (!preprocessing) return { id, digest, load };

  const loadFrames = async (): Promise<FrameNetwork> => {
    const library = await importTransformers();
    const tower = (await locate('vision_model')) ?? missing('vision_model');
    return frameNetwork(library, await open(library, tower), preprocessing);
  };
  const vision = files.digestsVision && (await locate('vision_model'));
  return { id, digest: vision ? await files.hash(digest, vision.paths) : digest, load, loadFrames };
}

/** Tells what kind of model some files are, and identifies it. No network is loaded yet. */
export async function describeModel(files: ModelFiles): Promise<Pretrained> {
  const { id, digest, load, loadFrames } = await naming(files.label, () => read(files));
  return {
    id,
    digest,
    load: () => naming(files.label, load),
    ...(loadFrames && { loadFrames: () => naming(files.label, loadFrames) }),
  };
}
