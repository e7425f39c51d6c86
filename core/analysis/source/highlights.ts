/** The other places in a file that mention the name or the registers under the cursor. */

import type { Instruction } from '../../isa/instruction';
import type { SourceRange } from '../../support/diagnostic';
import { overlap, type RegisterRange, slotsOf } from '../registers/register-set';
import type { Routine } from '../routine';
import { isDefinition, nameAt, occurrencesOf } from './names';
import type { SourceFile } from './source-file';
import type { Cursor } from './source-model';
import { type WrittenRegister, writtenRegisters } from './written-operands';

export interface Highlight {
  readonly range: SourceRange;
  readonly isWrite: boolean;
}

/** Editors ask at every move of the cursor, so in a long routine only this many instructions each way are searched. */
const REACH = 5000;

export function highlightsAt(cursor: Cursor): Highlight[] {
  const { model, file } = cursor;
  const registers = registerUsesAt(cursor, REACH);
  if (registers !== undefined) return registers;
  const name = nameAt(cursor);
  if (name === undefined) return [];
  return occurrencesOf(model, name.entity, [file]).map((range) => ({
    range,
    isWrite: isDefinition(name.entity, range),
  }));
}

/** If the cursor is on a register: the operands of its routine that overlap it, up to `reach` instructions away. */
export function registerUsesAt(cursor: Cursor, reach = Infinity): Highlight[] | undefined {
  const { model, file, line, column } = cursor;
  const [index = -1] = model.instructionsAt(file.path, line);
  const routine = model.program.routineAt(index);
  const instruction = model.isWrittenAt(index, file.path, line)
    ? model.assembly.instructions[index]?.instruction
    : undefined;
  const written =
    instruction &&
    writtenRegisters(file.tokens(line), instruction).find(({ start, end }) => start <= column && column <= end);
  if (written === undefined || routine === undefined) return undefined;
  // In `v[base + 1]`, the cursor on `base` means the symbol.
  const name = nameAt(cursor);
  if (name !== undefined && name.range.column !== written.start) return undefined;
  const origin = index - routine.source.first;
  return usesOf(file, routine, written.registers, Math.max(0, origin - reach), origin + reach);
}

function usesOf(
  file: SourceFile,
  routine: Routine,
  registers: RegisterRange,
  first: number,
  last: number,
): Highlight[] {
  const { footprints, instructions } = routine.graph;
  const slots = slotsOf(registers);
  const isWanted = (slot: number): boolean => slots.includes(slot);
  const highlights = new Map<string, Highlight>();
  // A long routine has the same line many times.
  const known = new Map<Instruction, { text: string | undefined; operands: WrittenRegister[] }>();
  const operandsOf = (instruction: Instruction, line: number): WrittenRegister[] => {
    const [text, earlier] = [file.code[line], known.get(instruction)];
    if (earlier !== undefined && earlier.text === text) return earlier.operands;
    const operands = writtenRegisters(file.tokens(line), instruction).filter((each) =>
      overlap(each.registers, registers),
    );
    known.set(instruction, { text, operands });
    return operands;
  };
  footprints.slice(first, last + 1).forEach(({ reads, writes, accesses }, offset) => {
    const instruction = instructions[first + offset];
    const range = reads.some(isWanted) || writes.some(isWanted) ? routine.placed(first + offset)?.range : undefined;
    if (instruction === undefined || range?.file !== file.path) return;
    for (const written of operandsOf(instruction, range.line)) {
      const isWrite = accesses.writes.some(({ role }) => role === written.operand.role);
      highlights.set(`${range.line}:${written.start}`, { range: file.rangeOf(range.line, written), isWrite });
    }
  });
  return [...highlights.values()];
}
