/** The registers that the lines before a stop name, with their values in the focused lane. */
import type { Instruction, Operand } from '../../isa/instruction';
import { UserError } from '../../support/errors';
import { evaluate } from '../expression/evaluate';
import { formatValue } from '../expression/format';
import { parseExpression } from '../expression/syntax';
import { extentOf, isRegister, type Location } from '../expression/value';
import { floatOperandsOf } from '../floats/float-operands';
import { formatFloats, nameOfOperand, readFloats } from '../floats/read-floats';
import type { InlineValue, WrittenLine } from '../model';
import type { CodeLine } from '../program/code';
import { WaveScope } from './wave-scope';

interface Named {
  readonly name: string;
  readonly location: Location;
  readonly text: string;
}

/** How far before the stop a line's instruction is looked for. */
const SEARCHED_INSTRUCTIONS = 256;

/** Matrices and descriptors would push all else off the screen. */
const LONGEST_TEXT = 48;

/** `lines` end with that of the stop. A register is shown once, on the last line that names it. */
export function inlineValues(scope: WaveScope, lines: readonly WrittenLine[]): InlineValue[] {
  const shown = new Set<string>();
  return lines.toReversed().flatMap((written) =>
    registersOn(scope, written).flatMap(({ name, location, text }) => {
      const key = `${location.space} ${location.address}`;
      if (shown.has(key)) return [];
      shown.add(key);
      const value = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
      return { line: written.line, text: `${name} = ${value}` };
    }),
  );
}

function registersOn(stop: WaveScope, { line, expressions }: WrittenLine): Named[] {
  const own = instructionOn(stop, line);
  // A symbol may have been set anew since that line.
  const scope = own ? new WaveScope(stop.debuggee, stop.wave, stop.lane, own.pc, undefined, stop.viewpoint) : stop;
  const named = expressions.flatMap((expression) => registerNamed(scope, expression) ?? []);
  if (!own?.instruction) return named;
  const { instruction } = own;
  const operands = (instruction.dual ? [instruction, instruction.dual] : [instruction]).flatMap((half) =>
    half.operands.flatMap((operand) => valueOfOperand(scope, half, operand) ?? []),
  );
  // The instruction knows widths and types, and the registers behind a macro's parameters; the text has the names.
  return operands.map((operand) => {
    const { space, address } = operand.location;
    const written = named.find(({ location }) => location.space === space && location.address === address);
    return { ...operand, name: written?.name ?? operand.name };
  });
}

/** The nearest one that is written on the line itself, and not in a macro that the line calls. */
function instructionOn({ debuggee: { code, sourceMap }, pc }: WaveScope, line: number): CodeLine | undefined {
  const files = sourceMap.assembly.framesAt(pc).map(({ place }) => place.file);
  const end = code.indexAt(pc) + 1;
  return code.lines
    .slice(Math.max(0, end - SEARCHED_INSTRUCTIONS), end)
    .findLast(({ origin: { range } }) => range.line === line && files.includes(range.file));
}

function valueOfOperand(scope: WaveScope, instruction: Instruction, operand: Operand): Named | undefined {
  if (operand.value.kind !== 'vector' && operand.value.kind !== 'scalar') return undefined;
  const { machine } = scope.debuggee.code;
  const name = nameOfOperand({ operand }, machine);
  const named = registerNamed(scope, `$${name}`);
  const { result, sources } = floatOperandsOf(instruction, machine);
  const float = [result, ...sources].find((candidate) => candidate?.operand === operand);
  if (!named || !float) return named && { ...named, name };
  return { ...named, name, text: formatFloats(float, readFloats(scope.wave, scope.lane, float, machine.waveSize)) };
}

function registerNamed(scope: WaveScope, name: string): Named | undefined {
  try {
    const value = evaluate(parseExpression(name), scope);
    const location = extentOf(value)?.location;
    return location && isRegister(location) ? { name, location, text: formatValue(value, scope) } : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
