import type { ModifierArgument, WrittenModifier } from '../../../isa/statement';
import { NAMED_VALUES } from '../../named-values';
import type { OperandScanner } from './operand-scanner';
import { parseCalls } from './parse-calls';

/** `name`, `name:value` or `name:[value, ...]`. */
export function parseModifier(scanner: OperandScanner<unknown>): WrittenModifier {
  const start = scanner.position;
  const name = scanner.word('a modifier');
  if (scanner.isAt('::') || !scanner.accept(':')) return { name, start, end: scanner.end };
  const value = scanner.accept('[') ? parseList(scanner, name) : parseValue(scanner, name);
  return { name, value, start, end: scanner.end };
}

function parseValue(scanner: OperandScanner<unknown>, name: string): ModifierArgument {
  const isName = NAMED_VALUES.has(name) && !/^0x[\da-f]+$/.test(scanner.peekWord());
  if (isName) return scanner.word(`a value of ${name}`);
  return (name === 'offset' ? parseCalls(scanner, 'swizzle') : undefined) ?? scanner.integer(name);
}

function parseList(scanner: OperandScanner<unknown>, name: string): ModifierArgument[] {
  const entries: ModifierArgument[] = [];
  do {
    entries.push(name === 'format' ? scanner.word('the name of a format') : scanner.integer(`an entry of ${name}`));
  } while (scanner.accept(','));
  scanner.expect(']');
  return entries;
}
