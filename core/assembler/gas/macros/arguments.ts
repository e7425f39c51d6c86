/** Splits the arguments of a macro call as LLVM does: at commas, and at blanks that no operator stands beside. */
import { countOf } from '../../../support/wording';
import { SourceFault } from '../../builder/fault';
import { endOfName, endOfString, isNamePart, skipBlanks } from '../source/characters';
import { type Scanner, unclosedString } from '../source/scanner';

export interface Parameter {
  readonly name: string;
  readonly isRequired: boolean;
  /** It takes the rest of the line. */
  readonly isVariadic: boolean;
  readonly defaultValue: string;
}

/** Under `.altmacro`, gives the value of the expression after a `%`. */
export type AltMacroEvaluator = (scanner: Scanner) => bigint;

const OPERATOR = /==|!=|<[<=>]?|>[>=]?|\|\|?|&&?|[-+~/*^!]|\.(?![\w.$])/y;
const KEYWORD = /([A-Za-z_.$][\w.$]*)[ \t]*=(?!=)/y;
const ANGLE_STRING = /<((?:!.|[^!>])*)>/y;
const QUALIFIER = /:[ \t]*(\w*)/y;

export function parseParameters(scanner: Scanner): Parameter[] {
  const parameters: Parameter[] = [];
  const names = new Set<string>();
  scanner.accept(',');
  while (!scanner.atEnd) {
    const start = scanner.position;
    const name = scanner.name();
    const fault = (message: string): SourceFault => new SourceFault('syntax/macro', message, scanner.spanFrom(start));
    if (names.has(name)) throw fault(`the macro already has a parameter ${name}`);
    names.add(name);
    if (parameters.at(-1)?.isVariadic) throw fault('a :vararg parameter must be the last');
    const qualifier = scanner.match(QUALIFIER)?.[1];
    if (qualifier !== undefined && qualifier !== 'req' && qualifier !== 'vararg')
      throw fault('a parameter can be :req or :vararg');
    const defaultValue = scanner.accept('=') ? parseArgument(scanner) : '';
    parameters.push({ name, isRequired: qualifier === 'req', isVariadic: qualifier === 'vararg', defaultValue });
    scanner.accept(',');
  }
  return parameters;
}

export function describeParameter({ name, isRequired, isVariadic, defaultValue }: Parameter): string {
  return `${name}${isRequired ? ':req' : ''}${isVariadic ? ':vararg' : ''}${defaultValue && `=${defaultValue}`}`;
}

/** A value for each parameter. */
export function bindArguments(
  scanner: Scanner,
  macro: { readonly name: string; readonly parameters: readonly Parameter[] },
  evaluate: AltMacroEvaluator | undefined,
): string[] {
  const { name, parameters } = macro;
  const given: (string | undefined)[] = [];
  let afterKeyword = false;
  for (let position = 0; !scanner.atEnd; position++) {
    const start = scanner.position;
    const fault = (message: string): SourceFault =>
      new SourceFault('syntax/macro', message, { start, end: scanner.text.length });
    const keyword = scanner.match(KEYWORD)?.[1];
    if (keyword === undefined && afterKeyword) throw fault('after a named argument, all arguments must be named');
    afterKeyword = keyword !== undefined;
    const index = keyword === undefined ? position : parameters.findIndex((parameter) => parameter.name === keyword);
    const parameter = parameters[index];
    if (parameter === undefined) {
      throw fault(
        keyword === undefined
          ? `${name} takes ${countOf(parameters.length, 'argument')}`
          : `${name} has no parameter ${keyword}`,
      );
    }
    const isWritten = !scanner.atEnd && scanner.peek() !== ',';
    const value =
      parseAltArgument(scanner, evaluate) ?? (parameter.isVariadic ? scanner.rest() : parseArgument(scanner));
    if (isWritten || value !== '') given[index] = value;
    scanner.accept(',');
  }

  return parameters.map((parameter, index) => {
    if (given[index] === undefined && parameter.isRequired) {
      throw new SourceFault('syntax/macro', `${name} needs a value for its parameter ${parameter.name}`);
    }
    return given[index] ?? parameter.defaultValue;
  });
}

/** The values of `.irp`. */
export function parseArgumentList(scanner: Scanner, evaluate: AltMacroEvaluator | undefined): string[] {
  const values: string[] = [];
  while (!scanner.atEnd) {
    values.push(parseAltArgument(scanner, evaluate) ?? parseArgument(scanner));
    scanner.accept(',');
  }
  return values;
}

function parseAltArgument(scanner: Scanner, evaluate: AltMacroEvaluator | undefined): string | undefined {
  if (evaluate === undefined) return undefined;
  if (scanner.accept('%')) return String(evaluate(scanner));
  return scanner.match(ANGLE_STRING)?.[1]?.replace(/!(.)/g, '$1');
}

/** Strings lose their quotes, and blanks outside parentheses are dropped. */
function parseArgument(scanner: Scanner): string {
  const { text, position: start } = scanner;
  let value = '';
  let position = start;
  let depth = 0;
  while (position < text.length) {
    if (depth === 0) {
      if (text[position] === ',') break;
      const next = skipBlanks(text, position);
      OPERATOR.lastIndex = next;
      if (OPERATOR.test(text)) {
        value += text.slice(next, OPERATOR.lastIndex);
        position = skipBlanks(text, OPERATOR.lastIndex);
        continue;
      }
      if (next > position) break;
    }
    if (text[position] === '(') depth++;
    else if (text[position] === ')' && depth > 0) depth--;
    const stringEnd = text[position] === '"' ? endOfString(text, position) : undefined;
    if (text[position] === '"' && stringEnd === undefined) throw unclosedString(text, position);
    const end = stringEnd ?? (isNamePart(text.charCodeAt(position)) ? endOfName(text, position) : position + 1);
    value += stringEnd === undefined ? text.slice(position, end) : text.slice(position + 1, end - 1);
    position = end;
  }
  scanner.advanceTo(position);
  if (depth > 0)
    throw new SourceFault('syntax/macro', "the argument has a '(' that is not closed", scanner.spanFrom(start));
  return value;
}
