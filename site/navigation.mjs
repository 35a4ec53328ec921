/** The guides in the order of the sidebar, by their names in docs/. */
export const SECTIONS = {
  Start: ['getting-started', 'install', 'glossary', 'troubleshooting'],
  'Search videos': ['find', 'speech', 'library', 'media', 'encoders', 'downloads'],
  'Train and score': ['data', 'annotations', 'training', 'distributed', 'metrics', 'open-vocabulary'],
  'Build models': ['composing', 'inspecting', 'f2g', 'language', 'hero', 'models'],
  'Look up': ['commands', 'layers', 'supported-models', 'formats', 'platforms'],
  Measurements: ['results', 'performance'],
  Project: ['architecture', 'contributing', 'changelog'],
};

/** The packages in the order of the reference. */
export const PACKAGES = ['pipeline', 'library', 'core', 'f2g', 'hero', 'models', 'metrics', 'kernels'];

/**
 * The groups of each package's exports, in their order, by how the path of their source starts. The longest match wins.
 * A folder that is not here is a group of its own, and other files belong to the group that has ''.
 */
export const GROUPS = {
  pipeline: {
    Searching: ['', 'finder/', 'encoders/options'],
    'Video and subtitles': ['video/', 'subtitles/'],
    'Opening models': ['encoders/'],
    'Extracting features': ['extract/'],
    'Run folders': ['node/'],
    'Several machines': ['node/mpi'],
    'Showing results': ['report/', 'results/', 'player'],
    'Trained models': ['models', 'moment-detr'],
  },
  library: { 'A library of videos': [''] },
  core: {
    'Standard layers': ['nn/'],
    'Grounding heads': ['heads/'],
    Ops: ['ops/'],
    'Set prediction': ['sets/'],
    'Looking inside': ['inspect/'],
    'Models and checkpoints': ['model/', 'io/'],
    Training: ['run/', 'train/', 'ranks/', 'ops/placement'],
    Data: ['data/', 'node/'],
    'Steps and decoding': ['spans/'],
    'Search and calibration': ['search/'],
    Testing: ['testing/'],
    Contracts: [''],
  },
  f2g: {
    'The model': [''],
    'Predictive perception': ['perception/'],
    'The evidence pool': ['evidence/'],
    Reasoning: ['reasoning/'],
    'Reasoning with a language model': ['language/'],
  },
  hero: { HERO: [''], EMB: ['emb/'] },
  models: {
    Encoders: ['', 'encoders/'],
    'Language models': ['llama/', 'key-value-cache'],
    'Vision-language models': ['vlm/'],
    'Weights and LoRA': ['weights/', 'lora'],
    Downloading: ['hub/'],
  },
  metrics: {
    Evaluating: ['report/'],
    Scores: ['scores/'],
    Spans: ['spans/'],
    'File formats': ['formats/'],
    Errors: [''],
  },
  kernels: { Backends: ['', 'runtime/'] },
};
