/**
 * Reads metadata by its known keys, with no help from indentation. That serves text which lost its indentation in a
 * paste, and the mixtures of YAML's styles that only LLVM accepts. It is also many times quicker than a YAML parser.
 */
import type { ListNode, MapNode, Position, YamlNode } from './node';
import type { ListSchema, MapSchema, Schema } from './schema';

export interface SchemaReading {
  readonly root: MapNode;
  /** The indentation as written gives the same structure, so any YAML parser would agree. */
  readonly isIndented: boolean;
  /** The indentation that each line outside brackets should have. */
  readonly indentation: ReadonlyMap<number, number>;
}

interface Token extends Position {
  readonly kind: 'key' | 'plain' | 'quoted' | '-' | '{' | '}' | '[' | ']';
  readonly text: string;
  readonly startsLine: boolean;
}

const INDENT = 2;

/** Each has one group: what is ignored, a mark, a key, and the two kinds of quoted text. */
const TOKENS = [/(#.*|,)/, /(-(?=\s|$)|[{}[\]])/, /([\w.]+)\s*:(?=\s|$)/, /'((?:[^']|'')*)'/, /"([^"\\]*)"/];
const tokenOr = (plain: RegExp): RegExp =>
  new RegExp(`\\s*(?:${[...TOKENS, plain].map(({ source }) => source).join('|')})`, 'y');

/** Plain text runs up to a comment, and inside brackets also up to a comma or a bracket. */
const BLOCK_TOKEN = tokenOr(/([\w.$(/-](?:(?!\s#|:\s).)*)/);
const FLOW_TOKEN = tokenOr(/([\w.$(/-](?:(?!\s#|:\s)[^,{}[\]])*)/);

/** Nothing if the text has a key or a feature of YAML that this reader doesn't know. */
export function readBySchema(lines: readonly string[], schema: MapSchema): SchemaReading | undefined {
  const tokens = tokenize(lines);
  return tokens && new SchemaReader(tokens).readDocument(schema);
}

function tokenize(lines: readonly string[]): Token[] | undefined {
  const tokens: Token[] = [];
  let depth = 0;
  for (const [line, text] of lines.entries()) {
    if (/^\s*(?:---|\.\.\.)$/.test(text)) continue;
    for (let position = 0; position < text.length; ) {
      const pattern = depth > 0 ? FLOW_TOKEN : BLOCK_TOKEN;
      pattern.lastIndex = position;
      const found = pattern.exec(text);
      if (found === null) return undefined;
      const [whole, ignored, mark, key, single, double, plain] = found;
      const column = pattern.lastIndex - whole.trimStart().length;
      const place = { line, column, endColumn: pattern.lastIndex, startsLine: position === 0 };
      position = pattern.lastIndex;
      if (ignored !== undefined) continue;
      if (mark === '{' || mark === '[') depth++;
      if (mark === '}' || mark === ']') depth--;
      if (mark === '-' || mark === '{' || mark === '}' || mark === '[' || mark === ']')
        tokens.push({ kind: mark, text: mark, ...place });
      else if (key !== undefined) tokens.push({ kind: 'key', text: key, ...place });
      else if (plain !== undefined) tokens.push({ kind: 'plain', text: plain.trimEnd(), ...place });
      else tokens.push({ kind: 'quoted', text: double ?? single?.replaceAll("''", "'") ?? '', ...place });
    }
  }
  return tokens;
}

/** The map that a value belongs to: its schema, what it has so far, and the column of its keys. */
interface Parent {
  readonly schema: MapSchema;
  readonly members: ReadonlyMap<string, YamlNode>;
  readonly column: number;
}

class SchemaReader {
  private index = 0;
  private isIndented = true;
  private readonly indentation = new Map<number, number>();

  constructor(private readonly tokens: readonly Token[]) {}

  readDocument(schema: MapSchema): SchemaReading | undefined {
    const root = this.readMap(schema, undefined, 0);
    if (root === undefined || this.index < this.tokens.length) return undefined;
    return { root, isIndented: this.isIndented, indentation: this.indentation };
  }

  /** `indent` is the column at which the value's own lines should start. */
  private readValue(schema: Schema, parent: Parent, indent: number): YamlNode | undefined {
    if (schema.kind === 'map') return this.readMap(schema, parent, indent);
    if (schema.kind === 'list') return this.readList(schema, parent, indent);
    const token = this.take(indent);
    if (token?.kind !== 'plain' && token?.kind !== 'quoted') return undefined;
    if (token.startsLine && token.column <= parent.column) this.isIndented = false;
    return { kind: 'scalar', text: token.text, isString: token.kind === 'quoted', position: token };
  }

  private readMap(schema: MapSchema, parent: Parent | undefined, indent: number): MapNode | undefined {
    const first = this.tokens[this.index];
    if (first === undefined) return undefined;
    const isFlow = first.kind === '{';
    if (isFlow) this.take(indent);
    else if (parent !== undefined && first.column <= parent.column) this.isIndented = false;

    const members = new Map<string, YamlNode>();
    const self = { schema, members, column: isFlow ? -1 : first.column };
    for (let key = this.tokens[this.index]; key?.kind === 'key'; key = this.tokens[this.index]) {
      const memberSchema = schema.members.get(key.text);
      if (memberSchema === undefined || (!isFlow && !this.belongsTo(self, parent, key))) break;
      if (!isFlow && members.size > 0 && (key.column !== first.column || !key.startsLine)) this.isIndented = false;
      this.take(isFlow ? indent + INDENT : indent);
      const value = this.readValue(memberSchema, self, indent + INDENT);
      if (value === undefined) return undefined;
      members.set(key.text, value);
    }
    if (isFlow ? this.take(indent)?.kind !== '}' : members.size === 0) return undefined;
    return { kind: 'map', members, position: first };
  }

  private readList(schema: ListSchema, parent: Parent, indent: number): ListNode | undefined {
    const first = this.tokens[this.index];
    if (first?.kind !== '[' && first?.kind !== '-') return undefined;
    const isFlow = first.kind === '[';
    if (isFlow) this.take(indent);
    else if (first.column < parent.column) this.isIndented = false;

    const items: YamlNode[] = [];
    for (let next = this.tokens[this.index]; next !== undefined; next = this.tokens[this.index]) {
      if (isFlow ? next.kind === ']' : next.kind !== '-' || !this.startsItem(schema.item, parent)) break;
      if (!isFlow && next.column !== first.column) this.isIndented = false;
      if (!isFlow) this.take(indent);
      const item = this.readValue(schema.item, { ...parent, column: isFlow ? -1 : first.column }, indent + INDENT);
      if (item === undefined) return undefined;
      items.push(item);
    }
    if (isFlow && this.take(indent)?.kind !== ']') return undefined;
    return { kind: 'list', items, position: first };
  }

  /** A kernel and its arguments both have a name, which may come last in either. */
  private belongsTo(map: Parent, parent: Parent | undefined, key: Token): boolean {
    if (map.members.has(key.text)) return false;
    if (map.members.size === 0 || !parent?.schema.members.has(key.text) || parent.members.has(key.text)) return true;
    const following = this.tokens[this.index + 2];
    if (following?.kind === 'key') return map.schema.members.has(following.text);
    return following?.kind === '-' && this.firstTellingKeyIsOf(map.schema, parent.schema, this.index + 3);
  }

  /** Whether the dash at hand goes on with this list, rather than with the list that holds `parent`. */
  private startsItem(item: Schema, parent: Parent): boolean {
    const start = this.tokens[this.index + 1]?.kind === '{' ? this.index + 2 : this.index + 1;
    if (item.kind !== 'map') return this.tokens[start]?.kind !== 'key';
    return this.firstTellingKeyIsOf(item, parent.schema, start);
  }

  private firstTellingKeyIsOf(inner: MapSchema, outer: MapSchema, start: number): boolean {
    for (let index = start; this.tokens[index]?.kind === 'key'; index += 2) {
      const key = this.tokens[index]?.text ?? '';
      if (inner.members.has(key) !== outer.members.has(key)) return inner.members.has(key);
    }
    return true;
  }

  private take(indent: number): Token | undefined {
    const token = this.tokens[this.index++];
    if (token?.startsLine) this.indentation.set(token.line, indent);
    return token;
  }
}
