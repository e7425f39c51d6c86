/** The code by address, for a front end's disassembly view. */
import { printInstruction } from '../../isa/print';
import { deviceAddress, linearAddress } from '../../simulator/device/device-memory';
import { UserError } from '../../support/errors';
import { hex, hexDigits } from '../../support/wording';
import type { InstructionView } from '../model';
import type { Code } from './code';
import type { ProgramMap } from './program-map';

const MOST_INSTRUCTIONS = 100_000;

export function referenceOfPc(pc: number): string {
  return hex(deviceAddress(pc));
}

export function pcOfReference(reference: string): number {
  if (!/^(0x[\da-f]+|\d+)$/i.test(reference))
    throw new UserError(`'${reference}' is not the address of an instruction`);
  return linearAddress(BigInt(reference));
}

/** Exactly `count` rows, from `skipped` instructions after `pc` on. Around the code, each empty row is a word. */
export function listInstructions(
  { code, sourceMap }: { readonly code: Code; readonly sourceMap: ProgramMap },
  pc: number,
  skipped: number,
  count: number,
): InstructionView[] {
  if (count > MOST_INSTRUCTIONS) throw new UserError(`at most ${MOST_INSTRUCTIONS} instructions are listed at once`);
  const start = code.lines[0]?.pc ?? 0;
  const last = code.lines.at(-1);
  const end = last ? last.pc + last.size : 0;
  let first = code.indexAt(pc);
  if (pc < start) first = Math.floor((pc - start) / 4);
  if (pc >= end) first = code.lines.length + Math.floor((pc - end) / 4);

  return Array.from({ length: count }, (_, offset) => {
    const index = first + skipped + offset;
    const line = code.lines[index];
    const outside = index < 0 ? start + index * 4 : end + (index - code.lines.length) * 4;
    const address = referenceOfPc(line?.pc ?? outside);
    if (!line?.instruction) return { address };
    const frames = sourceMap.framesAt(line.pc);
    const text = printInstruction(line.instruction, code.machine);
    const words = line.instruction.words.map((word) => hexDigits(word, 8)).join(' ');
    return { address, code: { text, words, symbol: frames[0]?.name, place: frames.at(-1)?.place } };
  });
}
