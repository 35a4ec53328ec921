import { type Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_TEXT } from '../encoders/defaults.js';
import {
  backendOption,
  cacheOption,
  clipOption,
  count,
  dtypeOption,
  each,
  encoderOptions,
  json,
  number,
  positive,
  skipOption,
  speechOption,
  threadsOption,
} from './model-commands.js';

// Only the flags are declared here. The actions are imported when they run, and they import @vtg/library.

/** `key=value`, whose value is text, or a JSON object. Each adds to the ones before it. */
function fields(text: string, earlier: object = {}): object {
  const [, key, value] = /^([^={][^=]*)=(.*)$/s.exec(text) ?? [];
  try {
    const given: object = key ? { [key]: value } : JSON.parse(text);
    const isRepeat = Object.keys(given).some((name) => Object.hasOwn(earlier, name));
    if (text.trimStart().startsWith('{') !== Boolean(key) && !isRepeat) return { ...earlier, ...given };
  } catch {}
  throw new InvalidArgumentError('It must be key=value or a JSON object, and give each key once.');
}

const whereOption = (): Option =>
  new Option(
    '--where <key=value|json>',
    'only the videos whose metadata contain this; may be repeated; the value after = is text',
  ).argParser(fields);

/** The encoders, and how they run. */
function modelOptions(command: Command): Command {
  const remembered = "the library's, or at first";
  const clip = clipOption();
  clip.description = clip.description.replace('default: ', `default: ${remembered} `);
  command
    .addOption(clip)
    .option(
      '--text <name|folder>',
      `the sentence model that reads words (default: ${remembered} ${DEFAULT_TEXT}, or a multilingual one)`,
    )
    .addOption(backendOption())
    .addOption(threadsOption())
    .addOption(dtypeOption())
    .addOption(cacheOption());
  return encoderOptions(command);
}

/** Adds `vtg library` and its commands. */
export function addLibraryCommands(program: Command): void {
  const library = program.command('library').description('keep many videos in a database, and search them all');
  const command = (name: string, description: string): Command =>
    library
      .command(name)
      .description(description)
      .addOption(
        new Option('--db <folder|url>', 'a folder, or the URL of a PostgreSQL database; VTG_DB may give it instead')
          .env('VTG_DB')
          .makeOptionMandatory(),
      );
  const actions = () => import('./library/actions.js');

  const add = command('add', 'add videos, or bring them up to date; repeat the command to go on after a stop')
    .argument('<paths...>', 'videos, subtitles and folders of them')
    .option('--id <text>', "the ID of a single video (default: its file's absolute path)")
    .option('--metadata <key=value|json>', 'what --where can choose these videos by; may be repeated', fields)
    .option('--queue', 'leave the work to "vtg library work"')
    .option('--prune', 'also remove the videos whose files are gone from these folders')
    .option('--json', 'print { added, unchanged, queued, failed, missing, removed }')
    .option('--no-frames', 'read only the words')
    .addOption(speechOption())
    .option('--no-speech', 'transcribe nothing')
    .addOption(skipOption())
    .option('--step <seconds>', 'from one frame to the next (default: 2; 1 for CLIP)', positive)
    .option('--language <code>', 'the subtitles or the sound track to read, and the language of speech, such as de');
  modelOptions(add).action(async (paths, flags) => (await actions()).addCommand(paths, flags));

  const find = command('find', 'find the moments that a sentence describes, in all the videos')
    .argument('<query>', 'the sentence')
    .addOption(whereOption())
    .option('--top <n>', 'the most moments', count, 5)
    .option(
      '--min-score <score>',
      'from 0, which always answers, to 1 (default: 0.5, and more in a long search)',
      number,
    )
    .option('--json', 'print { moments: [{ video, start, end, score }] }, in seconds')
    .option(
      '--model <run|file>',
      'a trained model that measures the moments; for one of your own, repeat it with the file that defines it',
      each(String),
    )
    .option('--no-frames', 'search only the words')
    .option('--query-language <code>', "the query's language, such as en (default: it is detected)")
    .option('--calibration <json>', 'what finder.calibrate() gave, for encoders whose scores only rank', json);
  modelOptions(find).action(async (query, flags) => (await actions()).findCommand(query, flags));

  const work = command('work', 'do the jobs that --queue has left; any number of machines may run it')
    .option('--until-empty', 'end once no video is queued, as it always does on an embedded library')
    .option('--lease <seconds>', 'if this worker dies, others take its job after so long (default: 60)', positive)
    .addOption(new Option('--speech <name|folder>', 'where the model of speech is on this machine'));
  modelOptions(work).action(async (flags) => (await actions()).workCommand(flags));

  command('list', 'list the videos that can be searched')
    .addOption(whereOption())
    .option('--json', 'print { videos: [{ id, path, duration, metadata, reads }] }')
    .action(async (flags) => (await actions()).listCommand(flags));

  command('status', 'count the videos and the work that is left, and list what has failed')
    .option('--json', 'print { videos, duration, queued, unfinished, failed, encoders }')
    .action(async (flags) => (await actions()).statusCommand(flags));

  command('remove', 'remove videos from the library; their files stay')
    .argument('<ids...>', "the videos' IDs, or the paths that they were added by")
    .action(async (ids, flags) => (await actions()).removeCommand(ids, flags));
}
