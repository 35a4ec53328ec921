// Fails if git ignores a file of source. It would build and pass here, and be missing from every other checkout.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Where tools install and build, unless the folder lies in a package's source. */
const GENERATED = /(^|\/)(node_modules|dist|__pycache__|\.cache)\//;
const IN_SOURCE_FOLDER = /^packages\/[^/]+\/src\//;
const CODE = /\.([cm]?[jt]s|py|c|h|css|html|md)$/;
const PLACES = ['packages', 'site', 'bench', 'examples', 'test', 'docs', '.ci'];

const cwd = fileURLToPath(new URL('..', import.meta.url));
const skipped = ':(exclude,glob)**/node_modules/**';
const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...PLACES, skipped];
const ignored = execFileSync('git', list, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28 }).split('\0');
const lost = ignored.filter((file) => CODE.test(file) && (IN_SOURCE_FOLDER.test(file) || !GENERATED.test(file)));

for (const file of lost) console.error(`Git ignores ${file}. Rename it, or narrow the pattern in .gitignore.`);
if (lost.length > 0) process.exitCode = 1;
else console.log('Git ignores no source.');
