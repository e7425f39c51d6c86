/** Directives that define symbols and set their attributes. */
import type { Span } from '../../../isa/statement';
import type { SymbolType } from '../../../object/code-object';
import { SectionFlag, SectionType } from '../../../object/elf/format';
import { redefinition, SourceFault } from '../../builder/fault';
import { constantOf, type ProgramSymbol } from '../../builder/symbol';
import { Limit } from '../../limits';
import { valueOf } from '../expressions/expression';
import type { Directive, Directives, Pass } from '../pass';
import type { Scanner } from '../source/scanner';
import { moveTo, readAlignment, readPowerOfTwo } from './data';

const TYPES = new Map<string, SymbolType>([
  ['function', 'function'],
  ['stt_func', 'function'],
  ['gnu_indirect_function', 'function'],
  ['object', 'object'],
  ['stt_object', 'object'],
  ['common', 'object'],
  ['tls_object', 'object'],
  ['gnu_unique_object', 'object'],
  ['notype', 'none'],
  ['stt_notype', 'none'],
]);

const declare =
  (attributes: Partial<ProgramSymbol>): Directive =>
  (pass, scanner) =>
    scanner.eachItem(() => Object.assign(pass.builder.symbolNamed(scanner.name()), attributes));

export const SYMBOL_DIRECTIVES: Directives = {
  '.set': set,
  '.equ': set,
  '.equiv': setOnce,
  '.globl': declare({ binding: 'global' }),
  '.global': declare({ binding: 'global' }),
  '.weak': declare({ binding: 'weak' }),
  '.local': declare({ binding: 'local' }),
  '.extern': declare({ isExternal: true }),
  '.hidden': declare({ visibility: 'hidden', isExternal: true }),
  '.protected': declare({ visibility: 'protected', isExternal: true }),
  '.internal': declare({ visibility: 'internal', isExternal: true }),
  '.type': setType,
  '.size': setSize,
  '.comm': (pass, scanner) => allocateZeros(pass, scanner, 'global'),
  '.common': (pass, scanner) => allocateZeros(pass, scanner, 'global'),
  '.lcomm': (pass, scanner) => allocateZeros(pass, scanner, 'local'),
  '.amdgpu_lds': declareLds,
};

/** `scanner` is at the value. */
export function assign(pass: Pass, name: string, nameSpan: Span, scanner: Scanner): void {
  if (name === '.') return moveTo(pass, scanner);
  const place = pass.place(nameSpan);
  try {
    const expression = pass.expression(scanner);
    scanner.expectEnd();
    pass.scope.assign(name, expression, place);
  } catch (fault) {
    pass.scope.assignBadValue(name, place);
    throw fault;
  }
}

function set(pass: Pass, scanner: Scanner): void {
  const start = scanner.position;
  const name = scanner.name();
  const span = scanner.spanFrom(start);
  scanner.expect(',');
  assign(pass, name, span, scanner);
}

function setOnce(pass: Pass, scanner: Scanner): void {
  const start = scanner.position;
  const symbol = pass.builder.symbolNamed(scanner.name());
  if (symbol.isDefined) throw redefinition(symbol);
  scanner.advanceTo(start);
  set(pass, scanner);
}

function setType(pass: Pass, scanner: Scanner): void {
  const symbol = pass.builder.symbolNamed(scanner.name());
  scanner.accept(',');
  const start = scanner.position;
  scanner.match(/[@%#]/y);
  const type = TYPES.get(scanner.name().toLowerCase());
  if (type === undefined)
    throw new SourceFault(
      'syntax/symbol-type',
      'the type must be @function, @object or @notype',
      scanner.spanFrom(start),
    );
  if (symbol.type !== 'kernelCode') symbol.type = type;
}

function setSize(pass: Pass, scanner: Scanner): void {
  const { builder } = pass;
  const symbol = builder.symbolNamed(scanner.name());
  scanner.expect(',');
  const start = scanner.position;
  const size = valueOf(pass.expression(scanner));
  const place = pass.place(scanner.spanFrom(start));
  builder.finalSteps.push(() => {
    if (symbol.isDefined) symbol.size = Number(builder.reporter.attempt(place, () => constantOf(size)) ?? 0n);
  });
}

/** There is no other file to share a common symbol with, so it is given its place at once. */
function allocateZeros(pass: Pass, scanner: Scanner, binding: 'global' | 'local'): void {
  const { builder } = pass;
  const symbol = builder.symbolNamed(scanner.name());
  scanner.expect(',');
  const size = pass.number(scanner, 'the size', 0, Limit.outputBytes);
  const alignment = scanner.accept(',') ? readPowerOfTwo(pass, scanner) : 1;
  if (symbol.isDefined) throw redefinition(symbol);

  const { section } = builder;
  builder.section = builder.sectionNamed('.bss', SectionType.nobits, SectionFlag.alloc | SectionFlag.write);
  builder.align(alignment);
  builder.defineLabel(symbol, pass.place());
  builder.addBytes(new Uint8Array(1), size);
  builder.section = section;
  Object.assign(symbol, { size, type: 'object', binding: symbol.binding ?? binding });
}

/** Whoever loads the code gives such a symbol its place in LDS. */
function declareLds(pass: Pass, scanner: Scanner): void {
  const symbol = pass.builder.symbolNamed(scanner.name());
  scanner.expect(',');
  const size = pass.number(scanner, 'the size', 0, pass.machine.target.limits.ldsBytes);
  if (scanner.accept(',')) readAlignment(pass, scanner);
  if (symbol.isDefined) throw redefinition(symbol);
  Object.assign(symbol, { size, type: 'object', isExternal: true });
}
