import { table } from './table.mjs';

const code = (text) => `\`${text}\``;

/** What help text can only write as plain words. */
const CODE = [
  /"vtg [^"]*"|\bvtg (?:train|extract|predict|score)\b/, // a command
  /(?:--set )?\b[a-zA-Z.]+=[\w.-]*\w/, // a setting
  /(?<![\w-])--[a-z][\w-]*/, // a flag
  /\b[A-Z]+_[A-Z_]+\b/, // a variable
  /~\/[\w./]+\w|\b\w+\.json\b/, // a path
  /[\w-]+\/\w+-[\w-]+/, // a model's name
  /[\w.]+\(\)|\bModelDefinition\b|\{.*\}/, // a call, a type or an object
];

/** One of those, or else a character that Markdown would take for its own. */
const CODE_OR_MARKUP = new RegExp([...CODE, /([\\<*[])/].map(({ source }) => source).join('|'), 'g');

/** Help text as Markdown, with its flags and variables as code. What is in backticks already stays. */
function asMarkdown(text) {
  const marked = (match, markup) => (markup ? `\\${markup}` : code(match.replace(/^"|"$/g, '')));
  return text
    .split(/(`[^`]*`)/)
    .map((part, at) => (at % 2 ? part : part.replace(CODE_OR_MARKUP, marked)))
    .join('');
}

function sentence(text) {
  const capitalised = text.replace(
    /^(?!vslnet|qvhighlights|vtg)[a-z]+(?=[,;:']? |'s |$)/,
    (word) => word[0].toUpperCase() + word.slice(1),
  );
  return text && `${asMarkdown(capitalised).replace(/\.$/, '')}.`;
}

/** A row for an argument or a flag. Its help may end in "(default: …)", where the value is only known in a run. */
function rowOf(
  name,
  { description, defaultValue, defaultValueDescription, argChoices, conflictsWith = [] },
  isRequired,
  command,
) {
  const [, meaning, described] = /^(.*?)(?: \(default: (.*)\))?$/s.exec(description);
  const value = [defaultValue ?? []].flat().map((each) => code(each));
  const rivals = command.options.filter((option) => conflictsWith.includes(option.attributeName()));
  const notes = [
    sentence(meaning),
    argChoices && `One of ${argChoices.map(code).join(', ')}.`,
    rivals.length > 0 && `Not with ${rivals.map(({ long }) => code(long)).join(' or ')}.`,
  ];
  const shown = isRequired ? 'required' : asMarkdown(described ?? defaultValueDescription ?? '') || value.join(', ');
  return [code(name), shown, notes.filter(Boolean).join(' ')];
}

function sectionOf(command, prefix) {
  const name = `${prefix} ${command.name()}`;
  const nameOf = (argument) => {
    const inner = `${argument.name()}${argument.variadic ? '...' : ''}`;
    return argument.required ? `<${inner}>` : `[${inner}]`;
  };
  const flags = command.options.filter(({ hidden }) => !hidden);
  const required = flags.filter(({ mandatory }) => mandatory);
  const usage = [
    name,
    ...command.registeredArguments.map(nameOf),
    ...required.map((flag) => flag.flags),
    flags.length > required.length && '[flags]',
  ];
  const rows = [
    ...command.registeredArguments.map((argument) => rowOf(nameOf(argument), argument, argument.required, command)),
    ...[...new Set([...required, ...flags])].map((flag) => rowOf(flag.flags, flag, flag.mandatory, command)),
  ];
  return [
    `## ${code(name)}`,
    sentence(command.description()),
    `\`\`\`sh\n${usage.filter(Boolean).join(' ')}\n\`\`\``,
    ...(rows.length > 0 ? [table(['Flag', 'Default', 'Meaning'], rows)] : []),
    ...command.commands.flatMap((inner) => sectionOf(inner, name)),
  ];
}

/** The command reference, as Markdown, from Commander's program. */
export function commandsGuide(program) {
  const name = program.name();
  const overview = program.commands.map((command) => [
    `[${code(`${name} ${command.name()}`)}](#${name}-${command.name()})`,
    sentence(command.description()),
  ]);
  return [
    '# Commands',
    `In a project that has [installed](install.md) vtg, put \`npx\` before a command. In a clone, put \`pnpm\` before it.\n\`${name} COMMAND --help\` prints a command's flags, and \`${name} --version\` the version.`,
    table(['Command', 'What it does'], overview),
    ...program.commands.flatMap((command) => sectionOf(command, name)),
  ].join('\n\n');
}
