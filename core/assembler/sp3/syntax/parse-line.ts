/** One line. A broken one still opens its block or declares its variable, so that it costs only one diagnostic. */
import { SourceFault } from '../../builder/fault';
import { C_OPERATORS } from '../../c-operators';
import { parseCall, parseExpression, parseIndex, parseModifier } from './parse-expression';
import { TokenReader } from './token-reader';
import type {
  Action,
  Declarator,
  Expression,
  Header,
  InstructionSyntax,
  Loop,
  Modifier,
  Name,
  ParsedLine,
} from './tree';

const HEADER_KEYWORDS = [
  'shader',
  'function',
  'if',
  'elsif',
  'else',
  'for',
  'while',
  'repeat',
  'until',
  'end',
] as const;
const ASSIGNMENT = /^(?:(?:<<|>>|[-+*/%&|^])?=|\+\+|--)$/;

/** What other languages write for SP3's keywords. */
const FOREIGN_KEYWORDS = new Map<string, Header['kind']>([
  ['elif', 'elsif'],
  ['elseif', 'elsif'],
  ['endif', 'end'],
  ['endfor', 'end'],
]);

export function parseLine(text: string): ParsedLine {
  const reader = new TokenReader(text);
  const parts: (Action | Header)[] = [];
  let position = 0;
  try {
    while (!reader.isAtEnd) {
      position = reader.position;
      const keyword = headerKeywordAt(reader);
      const part = keyword === undefined ? parseAction(reader) : parseHeader(reader, keyword);
      // Another statement may follow a label or the name of a shader.
      if (!reader.isAtEnd && part.kind !== 'mark' && part.kind !== 'shader')
        throw reader.expected('the end of the line');
      parts.push(part);
    }
    return { parts, fault: undefined };
  } catch (fault) {
    if (!(fault instanceof SourceFault)) throw fault;
    reader.position = position;
    return { parts: [...parts, salvage(reader)], fault };
  }
}

function headerKeywordAt(reader: TokenReader): Header['kind'] | undefined {
  const { text } = reader.peek();
  if (reader.peek(1).text === ':') return undefined;
  return HEADER_KEYWORDS.find((keyword) => keyword === text) ?? FOREIGN_KEYWORDS.get(text);
}

function salvage(reader: TokenReader): Action | Header {
  const isElseIf = reader.peek().text === 'else' && reader.peek(1).text === 'if';
  const keyword = isElseIf ? 'elsif' : headerKeywordAt(reader);
  const { start } = reader.peek();
  const declares = reader.accept('var') || reader.accept('label');
  if (keyword !== undefined || /^(?:\+\+|--)$/.test(reader.peek().text)) reader.take();
  const name = reader.peek().kind === 'name' ? reader.name('a name') : undefined;
  reader.skipRest();
  const span = { start, end: reader.end };
  if (keyword === undefined) return { kind: 'broken', name, declares, ...span };
  return keyword === 'shader' || keyword === 'function' ? { kind: keyword, name, ...span } : { kind: keyword, ...span };
}

function parseHeader(reader: TokenReader, kind: Header['kind']): Header {
  const keyword = reader.take();
  const { start } = keyword;
  if (keyword.text !== kind) throw new SourceFault('syntax/parse', `SP3 writes ${kind}, not ${keyword.text}`, keyword);
  switch (kind) {
    case 'shader':
      return { kind, name: reader.name("the shader's name"), parameters: [], start, end: reader.end };
    case 'function':
      return {
        kind,
        name: reader.name("the function's name"),
        parameters: parseParameters(reader),
        start,
        end: reader.end,
      };
    case 'if':
    case 'elsif':
    case 'until':
      return { kind, condition: parseExpression(reader), start, end: reader.end };
    case 'while':
      return {
        kind,
        loop: { first: undefined, condition: parseExpression(reader), step: undefined },
        start,
        end: reader.end,
      };
    case 'for':
      return { kind, loop: parseLoop(reader), start, end: reader.end };
    default:
      if (kind === 'else' && reader.peek().text === 'if')
        throw new SourceFault('syntax/parse', 'SP3 writes elsif, not else if', { start, end: reader.peek().end });
      return { kind, start, end: reader.end };
  }
}

function parseParameters(reader: TokenReader): Name[] {
  if (!reader.accept('(') || reader.accept(')')) return [];
  const parameters = reader.series(() => reader.name('the name of a parameter'));
  reader.expect(')', "',' or ')'");
  return parameters;
}

function parseLoop(reader: TokenReader): Loop {
  const form = 'as in `for var i = 0; i < n; i++`';
  if (reader.peek().text === '(') throw reader.expected(`a header without brackets, ${form}`);
  const first = reader.peek().text === ';' ? undefined : parseAction(reader);
  reader.expect(';', `';', ${form}`);
  const condition = reader.peek().text === ';' ? undefined : parseExpression(reader);
  reader.expect(';', `';', ${form}`);
  const step = reader.isAtEnd ? undefined : parseAction(reader);
  if (reader.accept(';')) reader.skipRest();
  return { first, condition, step };
}

function parseAction(reader: TokenReader): Action {
  const { text, start } = reader.peek();
  if (text === '++' || text === '--') {
    reader.take();
    return parseAssignment(reader, reader.name('a variable'), text, start);
  }
  if (text.startsWith('.')) throw reader.expected("an SP3 statement (directives belong to LLVM's syntax)");
  const name = reader.name('an instruction or a statement');
  if (reader.accept(':')) return { kind: 'mark', label: name, start, end: name.end };
  if (ASSIGNMENT.test(reader.peek().text)) return parseAssignment(reader, name, reader.take().text, start);
  switch (text) {
    case 'var':
    case 'label':
      return { kind: text, declarators: reader.series(() => parseDeclarator(reader, text)), start, end: reader.end };
    case 'return':
      return { kind: text, value: reader.isAtEnd ? undefined : parseExpression(reader), start, end: reader.end };
    case 'print':
      return { kind: text, values: reader.series(() => parseExpression(reader)), start, end: reader.end };
    default:
      return parseOperation(reader, name);
  }
}

function parseDeclarator(reader: TokenReader, keyword: 'var' | 'label'): Declarator {
  const name = reader.name(keyword === 'var' ? "the variable's name" : "the label's name");
  const value = reader.accept(keyword === 'var' ? '=' : '[') ? parseExpression(reader) : undefined;
  if (keyword === 'label' && value !== undefined) reader.expect(']');
  return { name, value };
}

function parseAssignment(reader: TokenReader, name: Name, symbol: string, start: number): Action {
  const isStep = symbol === '++' || symbol === '--';
  const right: Expression = isStep ? { kind: 'constant', value: 1n, start, end: reader.end } : parseExpression(reader);
  const operator = C_OPERATORS.get(symbol.slice(0, -1));
  const span = { start, end: reader.end };
  return {
    kind: 'assign',
    name,
    value: operator ? { kind: 'binary', operator, left: name, right, ...span } : right,
    ...span,
  };
}

/** A call, an indexed label, or an instruction, whose first operand may start with a bracket too. */
function parseOperation(reader: TokenReader, name: Name): Action {
  const { position } = reader;
  const { start } = name;
  const touchesBracket = reader.peek().start === name.end;
  if (reader.accept('(')) {
    const call = parseCall(reader, name);
    const span = { start, end: reader.end };
    const reading = {
      mnemonic: name,
      operands: call.arguments,
      modifiers: [],
      dual: undefined,
      names: reader.namesSince(position),
      ...span,
    };
    if (reader.isAtEnd) return { kind: 'call', call, instruction: { kind: 'instruction', ...reading }, ...span };
  } else if (reader.accept('[')) {
    const label = parseIndex(reader, name);
    if (reader.accept(':')) return { kind: 'mark', label, start, end: label.end };
    if (touchesBracket && ASSIGNMENT.test(reader.peek().text))
      throw new SourceFault('syntax/parse', 'only a whole variable can be set, not an element', label);
  }
  reader.position = position;
  return parseInstruction(reader, name, true);
}

function parseInstruction(reader: TokenReader, mnemonic: Name, mayHaveDual: boolean): InstructionSyntax {
  const { position } = reader;
  const isFinished = (): boolean => reader.isAtEnd || reader.peek().text === '::';
  const operands: Expression[] = [];
  const modifiers: Modifier[] = [];
  if (!isFinished()) {
    do {
      if (reader.peek().kind === 'name' && reader.peek(1).text === ':') break;
      operands.push(parseExpression(reader));
    } while (reader.accept(','));
  }
  while (!isFinished()) {
    modifiers.push(parseModifier(reader));
    reader.accept(',');
  }
  const isPair = mayHaveDual && reader.accept('::');
  const dual = isPair ? parseInstruction(reader, reader.name('an instruction'), false) : undefined;
  const names = reader.namesSince(position);
  return { kind: 'instruction', mnemonic, operands, modifiers, dual, names, start: mnemonic.start, end: reader.end };
}
