import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_CLIP, DEFAULT_SPEECH, DEFAULT_TEXT } from '../encoders/defaults.js';
import { annotationOptions } from './annotation-files.js';

// Only the flags are declared here. Each action imports its code, so that `vtg score` and `--help` never load tfjs.

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

export function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number of at least 1.');
  return Number(text);
}

export function positive(text: string): number {
  if (!(number(text) > 0)) throw new InvalidArgumentError('It must be above 0.');
  return Number(text);
}

function rising(text: string): number[] {
  const numbers = text.split(',').map((part) => Number(part));
  if (!numbers.every((value, at) => Number.isInteger(value) && value > (numbers[at - 1] ?? 0)))
    throw new InvalidArgumentError('It must be rising numbers from 1 on, such as 1 or 2,3.');
  return numbers;
}

function seeds(text: string): number[] {
  const numbers = text.split(',').map(number);
  if (!numbers.every(Number.isSafeInteger) || new Set(numbers).size < numbers.length)
    throw new InvalidArgumentError('It must be a whole number, or several that differ, such as 0,1,2.');
  return numbers;
}

/** The flags that were typed, without the defaults. */
const typedFlags = <Flags extends object>(flags: Flags, command: Command): Flags =>
  Object.fromEntries(
    Object.entries(flags).filter(([name]) => command.getOptionValueSource(name) !== 'default'),
  ) as Flags;

export const each =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];

export const backendOption = (): Option =>
  new Option('--backend <name>', 'where tensors are computed; auto is native if it runs here, or else wasm')
    .choices(['auto', 'native', 'wasm', 'webgpu', 'cpu'])
    .default('auto');

function backendOptions(command: Command): Command {
  return command
    .addOption(backendOption())
    .option('--threads <n>', 'threads of the native backend and of a text model (default: one a core, up to 8)', count);
}

export const cacheOption = (): Option =>
  new Option(
    '--cache <folder>',
    'where vectors, indexes and converted weights are kept (default: VTG_CACHE, or ~/.cache/vtg)',
  );

export const dtypeOption = (): Option =>
  new Option(
    '--dtype <type>',
    "the type of a pretrained model's weights: f32 is exact, and int8 the fastest and smallest (default: a run's or checkpoint's own, or int8)",
  ).choices(['f32', 'bf16', 'int8']);

function sourceOptions(command: Command, { mayBeSaved = false } = {}): Command {
  command
    .addOption(
      new Option('--features <path>', 'video features: a folder or one archive; repeat it to join channels')
        .argParser(each(String))
        .makeOptionMandatory(!mayBeSaved),
    )
    .option(
      '--step <seconds>',
      'seconds between rows, if no features.json says; once, or once for each --features',
      each(number),
    )
    .option(
      '--array <name>',
      'the array to read from files with several; once, or once for each --features',
      each(String),
    )
    .option('--text-array <name>', 'the array to read from token features with several')
    .addOption(dtypeOption())
    .addOption(cacheOption());
  return backendOptions(annotationOptions(command));
}

export const threadsOption = (): Option =>
  new Option('--threads <n>', 'threads of the models (default: one a core, up to 8)').argParser(count);

export const clipOption = (): Option =>
  new Option(
    '--clip <name|folder>',
    `the model that reads frames; a name may end in @revision (default: ${DEFAULT_CLIP})`,
  );

export const skipOption = (): Option =>
  new Option('--no-skip-similar', 'also encode the frames that hardly differ from the last one encoded');

export const speechOption = (): Option =>
  new Option('--speech <name|folder>', `the Whisper model that transcribes speech (default: ${DEFAULT_SPEECH})`);

/** In place of a sentence model's own settings. */
export function encoderOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--pooling <mode>', "the sentence model's pooling, in place of its own").choices([
        'mean',
        'cls',
        'lasttoken',
        'max',
      ]),
    )
    .option('--max-seq-length <n>', 'the most tokens that the sentence model reads', count)
    .option('--query-prefix <text>', 'what the sentence model reads before a query')
    .option('--passage-prefix <text>', 'what the sentence model reads before a caption or a subtitle');
}

export function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError('It must be JSON, such as {"words":{"midpoint":0.3,"slope":17}}.');
  }
}

/** Adds `vtg find`, `vtg transcribe`, `vtg extract`, `vtg train`, `vtg predict` and `vtg demo`. */
export function addModelCommands(program: Command): void {
  const find = program
    .command('find')
    .description('find the moments that a sentence describes')
    .argument('<path>', "a video, a sound file, subtitles (SRT, WebVTT, ASS or Whisper's JSON), or a folder of them")
    .argument('<query>', 'the sentence')
    .option('--top <n>', 'the most moments', count, 5)
    .option(
      '--min-score <score>',
      'from 0, which always answers, to 1 (default: 0.5, and more in a long search)',
      number,
    )
    .option('--json', 'print { duration, moments: [{ start, end, score, matched, text }] }, in seconds')
    .option('--html <file>', 'also write a page that shows the moments, and plays them')
    .option('--clips <folder>', 'also cut each moment out, into this folder')
    .option('--vtt <file>', 'also write the moments as WebVTT chapters')
    .option('--overwrite', 'let --clips, --vtt and --html replace any file')
    .option(
      '--model <run|file>',
      'a trained model: a run folder or a checkpoint; for one of your own, repeat it with the file that defines it (default: none is needed)',
      each(String),
    )
    .addOption(new Option('--definition <file>').hideHelp())
    .option(
      '--capture <path>',
      "also draw that module's output and attention in the page; may be repeated",
      each(String),
    )
    .addOption(clipOption())
    .option(
      '--text <name|path>',
      `the sentence model that reads words (default: ${DEFAULT_TEXT}, or a multilingual one), or where --model's text encoder is now`,
    )
    .addOption(speechOption())
    .option('--no-speech', 'do not transcribe a file that has no subtitles')
    .option('--no-frames', 'search only the words')
    .addOption(skipOption())
    .option('--step <seconds>', 'from one frame to the next (default: 2; 1 for CLIP)', positive)
    .option(
      '--language <code>',
      "the subtitles or the sound track to read, and the speech's language, such as de (default: English subtitles first; speech is detected)",
    )
    .option('--query-language <code>', "the query's language, such as en (default: it is detected)")
    .option('--calibration <json>', 'what finder.calibrate() gave, for encoders whose scores only rank', json)
    .addOption(backendOption())
    .addOption(threadsOption())
    .addOption(dtypeOption())
    .addOption(cacheOption());
  encoderOptions(find).action(async (path, query, flags) =>
    (await import('./find.js')).findCommand(path, query, flags),
  );

  program
    .command('transcribe')
    .description('write what is said as subtitles')
    .argument('<path>', 'a video or a sound file')
    .option('--out <file>', 'a file that ends in .srt, .vtt or .json (default: print it)')
    .addOption(
      new Option('--format <name>', 'of what is printed (default: srt)')
        .choices(['srt', 'vtt', 'json'])
        .conflicts('out'),
    )
    .option('--overwrite', 'replace the file, if it is there')
    .addOption(speechOption())
    .option(
      '--language <code>',
      "the speech's language and the sound track to read, such as de (default: it is detected)",
    )
    .addOption(backendOption())
    .addOption(threadsOption())
    .addOption(dtypeOption())
    .addOption(cacheOption())
    .action(async (path, flags) => (await import('./transcribe.js')).transcribeCommand(path, flags));

  const extract = program
    .command('extract')
    .description('turn videos or timed captions into features; repeat the command to go on after a stop')
    .argument('<inputs...>', 'videos, subtitles and folders of them; or JSON Lines of {vid, captions}, gzipped or not')
    .addOption(clipOption().conflicts('text'))
    .option('--text <name|folder>', 'the sentence model that reads captions, or subtitles in place of frames')
    .addOption(
      new Option(
        '--reasoner <name|folder>',
        'a vision-language model, SmolVLM2 or Qwen3-VL, whose visual tokens are the features',
      ).conflicts(['clip', 'text']),
    )
    .requiredOption('--out <folder>', 'the folder of features')
    .option('--step <seconds>', 'the length of a clip (default: that of --out, or 2; 1 for CLIP)', positive)
    .addOption(skipOption())
    .addOption(threadsOption())
    .option('--language <code>', 'the subtitles to read, where there are several, such as de (default: English first)')
    .addOption(dtypeOption())
    .addOption(cacheOption());
  encoderOptions(extract).action(async (inputs, flags) => (await import('./extract.js')).extractCommand(inputs, flags));

  const train = program
    .command('train')
    .description('train a model, and keep its best epoch in a run folder')
    .option(
      '--model <name|file>',
      'vslnet, emb, hero, f2g, moment-detr, or a module whose default export is a ModelDefinition',
    )
    .option('--train <file>', 'training annotations; only a stage on unlabelled features goes without')
    .option('--val <file>', 'annotations that choose the epoch (default: a tenth of the training videos, by group)')
    .option(
      '--text <name|path>',
      "a Hugging Face model's name or folder, a GloVe text file, or a folder of token features; needed for queries",
    )
    .addOption(
      new Option(
        '--reasoner <name|folder>',
        'for f2g, a Hugging Face language or vision-language model as its reasoner; it takes the place of --text',
      ).conflicts('text'),
    )
    .requiredOption('--out <folder>', 'the run folder')
    .option(
      '--stages <list>',
      "some of a model's stages, such as 2,3 (default: all, or those that --init lacks)",
      rising,
    )
    .option('--epochs <n>', 'short for --set trainer.epochs=n; it applies to each stage', count)
    .option(
      '--seed <list>',
      'short for --set trainer.seed=n; with several, such as 0,1,2, each gets a run in the subfolder seed-N',
      seeds,
    )
    .option('--video-blind', 'train with all features zero: the twin that every score should stand beside')
    .option('--preset <name>', "a model's named settings; `paper` gives the published ones")
    .option('--config <file>', 'settings as YAML or JSON, in the sections model, data and trainer')
    .option('--set <key=value>', 'one setting, such as trainer.rate=1e-3; may be repeated', each(String))
    .option('--init <run>', "start from another run's weights, model options and normalisation")
    .addOption(new Option('--resume', 'go on with the run in --out; it needs no other flag').conflicts('overwrite'))
    .option('--overwrite', 'replace the run in --out, once the new one has ended');
  sourceOptions(encoderOptions(train), { mayBeSaved: true }).action(async (flags) =>
    (await import('./train.js')).trainCommand(typedFlags(flags, train)),
  );

  const predict = program
    .command('predict')
    .description('answer queries with a trained model')
    .argument('<run>', 'a run folder, or a checkpoint file')
    .requiredOption('--queries <file>', 'queries, in any annotation format; they need no spans')
    .option('--out <file>', 'where to write the predictions, as QVHighlights JSON Lines (default: print them)')
    .option('--text <name|path>', 'where the text encoder is now, if it has moved')
    .option('--reasoner <name|folder>', 'where the language model is now, if it has moved')
    .option(
      '--seed <n>',
      'f2g then samples one answer for each query, with this seed (default: it takes the best)',
      number,
    )
    .option('--temperature <t>', 'the temperature of a sampled answer (default: 0.7)', positive)
    .option('--answer-tokens <n>', 'the most tokens of free text that a language model writes after the times', count)
    .option('--model <file>', 'the JavaScript or TypeScript file that defines the model, if it is your own')
    .addOption(
      new Option('--format <name>', "qvhighlights snaps the windows to its leaderboard's 2 s clips")
        .choices(['plain', 'qvhighlights'])
        .default('plain'),
    )
    .option('--top <n>', 'the most windows for each query', count, 10)
    .option('--overlap <iou>', 'a window is left out if its IoU with a better one is above this', number, 0.5);
  sourceOptions(predict).action(async (run, flags) => (await import('./predict.js')).predictCommand(run, flags));

  const demo = program
    .command('demo')
    .description('train a small model on generated data, and draw its answers')
    .option('--out <folder>', 'keep the generated files and the runs in this new folder');
  backendOptions(demo).action(async (flags) => (await import('./demo/demo.js')).demoCommand(flags));
}
