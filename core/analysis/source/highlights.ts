/** The other places in a file that mention the name or the registers under the cursor. */
import { accessesOf } from '../../isa/semantics/accesses';
import type { SourceRange } from '../../support/diagnostic';
import { overlap, type RegisterRange, slotsOf } from '../registers/register-set';
import type { Routine } from '../routine';
import { isDefinition, nameAt, occurrencesOf } from './names';
import type { Cursor } from './source-model';
import { writtenRegisters } from './written-operands';

export interface Highlight {
  readonly range: SourceRange;
  readonly isWrite: boolean;
}

/** Editors ask at every move of the cursor, so in a long routine only this many instructions each way are searched. */
const REACH = 5000;

export function highlightsAt(cursor: Cursor): Highlight[] {
  const { model, file, line, column } = cursor;
  const [index = -1] = model.instructionsAt(file.path, line);
  const instruction = model.isWrittenAt(index, file.path, line)
    ? model.assembly.instructions[index]?.instruction
    : undefined;
  const written =
    instruction &&
    writtenRegisters(file.tokens(line), instruction).find(({ start, end }) => start <= column && column <= end);
  const name = nameAt(cursor);
  const routine = model.program.routineAt(index);
  // In `v[base + 1]`, the cursor on `base` means the symbol.
  if (written && routine && (name === undefined || name.range.column === written.start)) {
    return highlightRegisters(cursor, routine, index - routine.source.first, written.registers);
  }
  if (name === undefined) return [];
  return occurrencesOf(model, name.entity, [file]).map((range) => ({
    range,
    isWrite: isDefinition(name.entity, range),
  }));
}

function highlightRegisters({ file }: Cursor, routine: Routine, origin: number, registers: RegisterRange): Highlight[] {
  const { footprints, instructions, machine } = routine.graph;
  const slots = new Set(slotsOf(registers));
  const isWanted = (slot: number): boolean => slots.has(slot);
  const highlights = new Map<string, Highlight>();
  footprints.forEach(({ reads, writes }, index) => {
    if (Math.abs(index - origin) > REACH) return;
    const instruction = instructions[index];
    const range = reads.some(isWanted) || writes.some(isWanted) ? routine.placed(index)?.range : undefined;
    if (instruction === undefined || range?.file !== file.path) return;
    const writtenRoles = writes.some(isWanted) ? accessesOf(instruction, machine).writes.map(({ role }) => role) : [];
    for (const written of writtenRegisters(file.tokens(range.line), instruction)) {
      if (!overlap(written.registers, registers)) continue;
      const isWrite = writtenRoles.includes(written.operand.role);
      highlights.set(`${range.line}:${written.start}`, { range: file.rangeOf(range.line, written), isWrite });
    }
  });
  return [...highlights.values()];
}
