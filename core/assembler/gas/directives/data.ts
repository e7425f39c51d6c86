/** Directives that add data and padding. */
import { integerBytes, signedLeb128, unsignedLeb128 } from '../../../object/bytes';
import { isExecutable } from '../../../object/layout';
import { LimitFault, SourceFault } from '../../builder/fault';
import { checkFits } from '../../builder/fixups';
import { siteOf } from '../../builder/place';
import { findInclude, missingInclude, readPlainFile } from '../../includes';
import { Limit } from '../../limits';
import { Evaluation, valueOf } from '../expressions/expression';
import { FLOAT, floatValue, integerValue } from '../expressions/parser';
import type { Directive, Directives, Pass } from '../pass';
import type { Scanner } from '../source/scanner';

const ZERO_BYTE = new Uint8Array(1);
const LARGEST_ALIGNMENT_POWER = 31;

const integers =
  (size: number): Directive =>
  (pass, scanner) =>
    scanner.eachItem(() => addInteger(pass, scanner, size));
const floats =
  (kind: Float32ArrayConstructor | Float64ArrayConstructor): Directive =>
  (pass, scanner) =>
    scanner.eachItem(() => pass.builder.addBytes(new Uint8Array(kind.of(readFloat(scanner)).buffer)));
const variableLength =
  (encode: (value: bigint) => number[]): Directive =>
  (pass, scanner) =>
    scanner.eachItem(() => pass.builder.addBytes(Uint8Array.from(encode(pass.size(scanner)))));
const alignTo =
  (read: (pass: Pass, scanner: Scanner) => number, fillSize: number): Directive =>
  (pass, scanner) =>
    align(pass, scanner, read(pass, scanner), fillSize);

export const DATA_DIRECTIVES: Directives = {
  '.byte': integers(1),
  '.short': integers(2),
  '.value': integers(2),
  '.2byte': integers(2),
  '.long': integers(4),
  '.int': integers(4),
  '.4byte': integers(4),
  '.quad': integers(8),
  '.8byte': integers(8),
  '.dc': integers(2),
  '.dc.b': integers(1),
  '.dc.w': integers(2),
  '.dc.l': integers(4),
  '.dc.a': integers(8),
  '.octa': (pass, scanner) => scanner.eachItem(() => addOcta(pass, scanner)),
  '.float': floats(Float32Array),
  '.single': floats(Float32Array),
  '.double': floats(Float64Array),
  '.ascii': (pass, scanner) => scanner.eachItem(() => addStrings(pass, scanner)),
  '.asciz': addTerminatedStrings,
  '.string': addTerminatedStrings,
  '.base64': (pass, scanner) =>
    scanner.eachItem(() => pass.builder.addBytes(Buffer.from(scanner.rawString(), 'base64'))),
  '.uleb128': variableLength(unsignedLeb128),
  '.sleb128': variableLength(signedLeb128),
  '.zero': addSpace,
  '.skip': addSpace,
  '.space': addSpace,
  '.fill': fill,
  '.org': moveTo,
  '.incbin': includeBytes,
  '.align': alignTo(readAlignment, 1),
  '.balign': alignTo(readAlignment, 1),
  '.balignw': alignTo(readAlignment, 2),
  '.balignl': alignTo(readAlignment, 4),
  '.p2align': alignTo(readPowerOfTwo, 1),
  '.p2alignw': alignTo(readPowerOfTwo, 2),
  '.p2alignl': alignTo(readPowerOfTwo, 4),
};

/** In bytes. */
export function readAlignment(pass: Pass, scanner: Scanner): number {
  const start = scanner.position;
  const alignment = Math.max(1, pass.number(scanner, 'the alignment', 0, 2 ** LARGEST_ALIGNMENT_POWER));
  if (Number.isInteger(Math.log2(alignment))) return alignment;
  throw new SourceFault(
    'syntax/range',
    `the alignment must be a power of two, not ${alignment}`,
    scanner.spanFrom(start),
  );
}

/** `.org`, and an assignment to `.`. */
export function moveTo(pass: Pass, scanner: Scanner): void {
  const { section } = pass.builder;
  const { symbol, base, addend } = new Evaluation('reading').evaluate(pass.expression(scanner));
  if (base !== undefined || (symbol !== undefined && symbol.section !== section)) {
    throw new SourceFault('syntax/expression', 'the new position must be a number, or a place in this section');
  }
  const distance = addend + BigInt((symbol?.offset ?? 0) - section.size);
  if (distance < 0n)
    throw new SourceFault('syntax/range', `the position can't move back, and it is already ${section.size}`);
  addRepeated(pass, scanner.accept(',') ? integerBytes(pass.constant(scanner), 1) : ZERO_BYTE, distance);
}

function addInteger(pass: Pass, scanner: Scanner, size: number): void {
  const start = scanner.position;
  const expression = pass.expression(scanner);
  if (typeof expression === 'bigint') checkFits(expression, size, scanner.spanFrom(start));
  pass.builder.addInteger(
    valueOf(expression),
    size,
    pass.place(typeof expression === 'bigint' ? undefined : scanner.spanFrom(start)),
  );
}

function addOcta(pass: Pass, scanner: Scanner): void {
  const value = integerValue(scanner.match(/\w+/y)?.[0] ?? '');
  if (value === undefined) throw scanner.expected('a number');
  checkFits(value, 16);
  pass.builder.addBytes(integerBytes(value, 16));
}

function readFloat(scanner: Scanner): number {
  const sign = scanner.match(/[+-]/y)?.[0] === '-' ? -1 : 1;
  if (scanner.match(/inf(?:inity)?\b/iy)) return sign * Infinity;
  if (scanner.match(/nan\b/iy)) return Number.NaN;
  const text = (scanner.match(FLOAT) ?? scanner.match(/\d+/y))?.[0];
  if (text === undefined) throw scanner.expected('a floating-point number');
  return sign * floatValue(text);
}

function addStrings(pass: Pass, scanner: Scanner): void {
  do pass.builder.addBytes(scanner.stringBytes());
  while (scanner.peek() === '"');
}

function addTerminatedStrings(pass: Pass, scanner: Scanner): void {
  scanner.eachItem(() => pass.builder.addBytes(Buffer.concat([scanner.stringBytes(), ZERO_BYTE])));
}

function addSpace(pass: Pass, scanner: Scanner): void {
  const count = pass.size(scanner);
  if (count < 0n) throw new SourceFault('syntax/range', `a size of ${count} is negative`);
  addRepeated(pass, scanner.accept(',') ? integerBytes(pass.constant(scanner), 1) : ZERO_BYTE, count);
}

/** Only the low four bytes of the value count, however wide each item is. */
function fill(pass: Pass, scanner: Scanner): void {
  const { builder, aligned } = pass;
  const count = pass.size(scanner);
  const size = scanner.accept(',') ? Math.min(8, pass.number(scanner, 'the size', 0, Number.MAX_SAFE_INTEGER)) : 1;
  const value = BigInt.asUintN(32, scanner.accept(',') ? pass.constant(scanner) : 0n);
  if (count < 0n) {
    builder.reporter.report(pass.place(), 'syntax/range', `a count of ${count} adds nothing`, { severity: 'warning' });
    return;
  }
  // Straight after an alignment it is the padding that compilers put behind the last function.
  const isPadding = aligned?.section === builder.section && aligned.offset === builder.section.size;
  if (size === 4 && isExecutable(builder.section) && !isPadding && count < Limit.instructions) {
    const place = pass.place();
    for (let index = 0n; index < count; index++) builder.addInteger(value, size, place);
  } else {
    addRepeated(pass, integerBytes(value, size), count);
  }
}

function addRepeated(pass: Pass, pattern: Uint8Array, count: bigint): void {
  if (count * BigInt(pattern.length) > Limit.outputBytes) {
    throw new LimitFault(`the size of this ${pass.statement.name} in bytes`, Limit.outputBytes);
  }
  pass.builder.addBytes(pattern, Number(count));
}

function includeBytes(pass: Pass, scanner: Scanner): void {
  const start = scanner.position;
  const name = scanner.string();
  const span = scanner.spanFrom(start);
  const { path, content } = findInclude(name, [pass.frame.file, pass.job.main.path], pass.job.options, readPlainFile);
  pass.builder.includes.push({ path, found: content !== undefined, range: siteOf(pass.place(span)) });
  if (content === undefined) throw missingInclude(name, span);
  const skip =
    scanner.accept(',') && scanner.peek() !== ',' ? pass.number(scanner, 'the offset', 0, content.length) : 0;
  const count = scanner.accept(',') ? pass.number(scanner, 'the count', 0, Number.MAX_SAFE_INTEGER) : content.length;
  pass.builder.addBytes(content.subarray(skip, skip + count));
}

export function readPowerOfTwo(pass: Pass, scanner: Scanner): number {
  return 2 ** pass.number(scanner, 'the power of two', 0, LARGEST_ALIGNMENT_POWER);
}

function align(pass: Pass, scanner: Scanner, alignment: number, fillSize: number): void {
  const { builder } = pass;
  const hasFill = scanner.accept(',') && scanner.peek() !== ',';
  const fillValue = hasFill ? pass.constant(scanner) : undefined;
  const most = scanner.accept(',') ? Number(pass.constant(scanner)) : 0;
  const pattern =
    fillValue === undefined || builder.section.holdsOnlyZeros ? undefined : integerBytes(fillValue, fillSize);
  builder.align(alignment, pattern, most > 0 ? most : undefined);
  pass.aligned = { section: builder.section, offset: builder.section.size };
}
