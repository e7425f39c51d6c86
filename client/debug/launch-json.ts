/** Writes launches as JSON, also into a launch.json that has comments and a layout of its own. */
import { applyEdits, findNodeAtLocation, modify, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { UserError } from '../../core/support/errors';

export type LaunchKeys = Readonly<Record<string, unknown>>;

const EMPTY_LAUNCH_JSON = '{\n  "version": "0.2.0",\n  "configurations": []\n}\n';

const DEFAULT_INDENT = '  ';

/** Longer objects and arrays get a line for each member. */
const WIDEST_INLINE_VALUE = 72;

export function formatLaunchFile(launch: LaunchKeys): string {
  return `${formatMembers(launch, DEFAULT_INDENT, 0)}\n`;
}

/** Puts a configuration first in a launch.json, under a name of its own. All that was there stays as written. */
export function withConfiguration(text: string, configuration: LaunchKeys & { readonly name: string }): string {
  if (text.trim() === '') return withConfiguration(EMPTY_LAUNCH_JSON, configuration);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? DEFAULT_INDENT;
  const list = findNodeAtLocation(parseLaunchJson(text), ['configurations']);
  if (list === undefined) {
    const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, keepLines: true };
    const edits = modify(text, ['configurations'], [], { formattingOptions });
    return withConfiguration(applyEdits(text, edits), configuration);
  }
  if (list.type !== 'array') throw new UserError('"configurations" in launch.json is not a list.');

  const names = (list.children ?? []).map((other) => findNodeAtLocation(other, ['name'])?.value);
  const entry = formatMembers({ ...configuration, name: unusedName(configuration.name, names) }, indent, 2);
  const offset = list.offset + '['.length;
  const separator = names.length > 0 ? ',' : '';
  const lineBreak = /^[ \t]*\r?\n/.test(text.slice(offset)) ? '' : `\n${indent}`;
  const content = `\n${indent.repeat(2)}${entry}${separator}${lineBreak}`;
  return applyEdits(text, [{ offset, length: 0, content }]);
}

function parseLaunchJson(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0] !== undefined) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new UserError(`launch.json:${line} is not valid JSON. Mend it, then save the launch again.`);
  }
  if (root?.type !== 'object') throw new UserError('launch.json does not hold a JSON object.');
  return root;
}

function unusedName(name: string, taken: readonly unknown[]): string {
  let candidate = name;
  for (let number = 2; taken.includes(candidate); number++) candidate = `${name} (${number})`;
  return candidate;
}

/** Unlike JSON.stringify, this keeps a grid or a buffer on one line. */
function formatMembers(container: object, indent: string, depth: number): string {
  const members = membersOf(container, (value) => {
    const inline = formatInline(value);
    return isContainer(value) && inline.length > WIDEST_INLINE_VALUE ? formatMembers(value, indent, depth + 1) : inline;
  });
  const body = members.map((member) => indent.repeat(depth + 1) + member).join(',\n');
  const [open, close] = Array.isArray(container) ? '[]' : '{}';
  return `${open}\n${body}\n${indent.repeat(depth)}${close}`;
}

function formatInline(value: unknown): string {
  if (!isContainer(value)) return JSON.stringify(value);
  const members = membersOf(value, formatInline).join(', ');
  if (Array.isArray(value)) return `[${members}]`;
  return members === '' ? '{}' : `{ ${members} }`;
}

function membersOf(container: object, format: (value: unknown) => string): string[] {
  if (Array.isArray(container)) return container.map(format);
  return Object.entries(container)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}: ${format(value)}`);
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
