/** Launches in files: one on its own, or among the configurations of VS Code's launch.json. */
import { basename, dirname, resolve } from 'node:path';
import { UsageError } from '../support/errors';
import { decodeText, readBytes } from '../support/files';
import { hexDigits } from '../support/wording';
import { resolvePath } from './paths';
import { isPlainObject } from './schema';

type Settings = Record<string, unknown>;

const LONGEST_QUOTE = 20;
const PLATFORM_KEYS: Partial<Record<NodeJS.Platform, string>> = { linux: 'linux', darwin: 'osx', win32: 'windows' };

/** The keys as they are written, not yet checked, with a `cwd` that holds for this process. */
export async function readLaunchFile(path: string, configurationName?: string): Promise<Settings> {
  const bytes = readBytes(path);
  if (bytes.includes(0)) throw new UsageError(`${path} is not UTF-8 text: it is a binary file, or was saved as UTF-16`);
  const document = await parseJson(decodeText(bytes), path);
  if (!isPlainObject(document)) throw new UsageError(`${path}: a launch is an object, with at least the key "program"`);
  const folder = dirname(path);
  const isEditorFile = Array.isArray(document.configurations);
  if (!isEditorFile && configurationName !== undefined) throw new UsageError(`${path} has no "configurations"`);
  const workspace = isEditorFile && basename(resolve(folder)) === '.vscode' ? resolve(folder, '..') : folder;
  const settings = isEditorFile ? chooseConfiguration(document, path, workspace, configurationName) : document;
  const { cwd = '.' } = settings;
  return { ...settings, cwd: typeof cwd === 'string' ? resolvePath({ cwd: workspace }, cwd) : cwd };
}

/** Comments and trailing commas are allowed, as in VS Code. */
export async function parseJson(text: string, source: string): Promise<unknown> {
  try {
    // Several times as fast on long lists of values, and no library need be loaded.
    return JSON.parse(text);
  } catch {
    const { parse, printParseErrorCode } = await import('jsonc-parser');
    const errors: Parameters<typeof parse>[1] = [];
    const value = withinStack(source, (): unknown => parse(text, errors, { allowTrailingComma: true }));
    const [first] = errors;
    if (first === undefined) return value;
    const lines = text.slice(0, first.offset).split('\n');
    const problem = printParseErrorCode(first.error)
      .replaceAll(/\B(?=[A-Z])/g, ' ')
      .toLowerCase();
    const place = `${source}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    const culprit = text.slice(first.offset, first.offset + first.length);
    throw new UsageError(`${place}: not valid JSON: ${problem}${describeCulprit(problem, culprit)}`);
  }
}

function describeCulprit(problem: string, text: string): string {
  // Curly quotes and no-break spaces come with pasted text, and look like the real thing.
  const code = text.charCodeAt(0);
  if (code > 0x7f) return ` (U+${hexDigits(code, 4).toUpperCase()})`;
  if (problem !== 'invalid symbol') return '';
  // Python writes these bare.
  const remedy = /^(NaN|Infinity)$/.test(text) ? '; put it in double quotes' : '';
  return ` ${JSON.stringify(text.slice(0, LONGEST_QUOTE))}${remedy}`;
}

function withinStack(source: string, parse: () => unknown): unknown {
  try {
    return parse();
  } catch (error) {
    throw error instanceof RangeError ? new UsageError(`${source}: its brackets are nested too deeply`) : error;
  }
}

function chooseConfiguration(document: Settings, path: string, workspace: string, name: string | undefined): Settings {
  const ours = [document.configurations]
    .flat()
    .filter(isPlainObject)
    .filter(({ type }) => type === 'lanewise');
  const matches = ours.filter((configuration) => name === undefined || configuration.name === name);
  const [chosen] = matches;
  if (ours.length === 0) throw new UsageError(`${path} has no configuration of type "lanewise"`);
  if (chosen === undefined || matches.length > 1) {
    const names = ours.map((configuration) => JSON.stringify(configuration.name)).join(', ');
    throw new UsageError(`${path}: choose one of its configurations with --configuration: ${names}`);
  }
  const forPlatform = chosen[PLATFORM_KEYS[process.platform] ?? ''];
  const substitute = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? substituteVariables(value, path, workspace) : value;
  return JSON.parse(JSON.stringify({ ...chosen, ...(isPlainObject(forPlatform) && forPlatform) }), substitute);
}

function substituteVariables(text: string, path: string, workspace: string): string {
  return text.replaceAll(/\$\{([^}]*)\}/g, (variable, name: string) => {
    if (name === 'workspaceFolder') return resolve(workspace);
    if (name.startsWith('env:')) return process.env[name.slice('env:'.length)] ?? '';
    throw new UsageError(`${path}: only an editor knows the value of ${variable}`);
  });
}
