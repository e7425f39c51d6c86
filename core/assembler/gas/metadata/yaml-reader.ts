/** Reads metadata with a full YAML parser. */
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { Position, Problem, YamlNode } from './node';

/** Aliases can double a document at each level. */
const MAX_NODES = 2_000_000;
const MAX_ALIAS_USES = 1000;

export function readYaml(lines: readonly string[]): YamlNode | Problem {
  try {
    return readDocument(lines);
  } catch (error) {
    // The library guards only one of its two recursive passes against running out of stack.
    if (!(error instanceof RangeError)) throw error;
    return { position: { line: 0, column: 0, endColumn: 0 }, message: 'the metadata nests too deeply' };
  }
}

function readDocument(lines: readonly string[]): YamlNode | Problem {
  const lineCounter = new LineCounter();
  // LLVM allows tabs in indentation.
  const text = lines.map((line) => line.replace(/^\s+/, (blanks) => ' '.repeat(blanks.length))).join('\n');
  const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter });
  const positionOf = (start = 0, end = start): Position => {
    const { line, col } = lineCounter.linePos(start);
    return {
      line: line - 1,
      column: col - 1,
      endColumn: Math.min(col - 1 + end - start, lines[line - 1]?.length ?? 0),
    };
  };
  // It also reads the first document alone.
  const error = document.errors.find(({ code }) => code !== 'MULTIPLE_DOCS');
  if (error !== undefined) {
    const message = error.code === 'RESOURCE_EXHAUSTION' ? 'nests too deeply' : `is not YAML: ${error.message}`;
    return { position: positionOf(...error.pos), message: `the metadata ${message}` };
  }

  let nodes = 0;
  let aliasUses = 0;
  const convert = (node: unknown, around: Position): YamlNode => {
    if (++nodes > MAX_NODES || (isAlias(node) && ++aliasUses > MAX_ALIAS_USES)) throw new RangeError('too many nodes');
    if (isAlias(node)) return convert(node.resolve(document), around);
    if (!isMap(node) && !isSeq(node) && !isScalar(node))
      return { kind: 'scalar', text: '', isString: false, position: around };
    const position = positionOf(node.range?.[0], node.range?.[1]);
    if (isSeq(node)) return { kind: 'list', items: node.items.map((item) => convert(item, position)), position };
    if (isScalar(node))
      return {
        kind: 'scalar',
        text: node.source ?? '',
        isString: node.type !== 'PLAIN' || node.tag?.endsWith('str') === true,
        position,
      };
    const members = node.items.map(
      ({ key, value }) => [isScalar(key) ? (key.source ?? '') : '', convert(value, position)] as const,
    );
    return { kind: 'map', members: new Map(members), position };
  };
  try {
    return convert(document.contents, positionOf());
  } catch (failure) {
    if (!(failure instanceof RangeError)) throw failure;
    return { position: positionOf(), message: "the metadata's aliases refer to themselves, or expand past the limit" };
  }
}
