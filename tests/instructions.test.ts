/** Every opcode of every target, with random operands and random mistakes, against llvm-mc. */
import { expect, test } from 'vitest';
import { printInstruction } from '../core/isa/print';
import { defaultMachine, type Machine } from '../core/isa/target';
import { MAIN_TARGETS, targetNamed } from '../core/isa/targets';
import { openLlvmMc } from '../scripts/opcode-tables/llvm-mc';
import { assembleText } from '../test-support/instructions';
import { seededRandom } from '../test-support/random';
import { printedLines, writtenLines } from '../test-support/random-instructions';
import { describeWithLlvm } from '../test-support/tools';

const SEED = Number(process.env.LANEWISE_SEED ?? 1);

const MACHINES: Machine[] = [
  ...MAIN_TARGETS.map(defaultMachine),
  { target: targetNamed('gfx1030'), waveSize: 64 },
  { target: targetNamed('gfx1200'), waveSize: 64 },
];

/** LLVM takes these and then encodes something else: it cuts the value short, or drops the operand or modifier. */
const GARBLED_BY_LLVM = [
  /the (immediate|argument|scalar offset) .*must be/,
  /not src_|has no src_|takes no (abs|sext) modifier|no literal|VGPR, not a number|outside the range/,
  /(has no|takes no) modifier|exactly when it has th|v_s_.* not a VGPR|src\d of .* has (32|64) bits/,
];

/** LLVM refuses some lines with these, though their meaning is clear. */
const ONLY_LANEWISE = [
  /^\w+ src_|th:0x|NT_RETURN scope:SCOPE_SYS|_atomic_.* a\[?\d/,
  /image_.*(MSAA|tfe.* d16)|image_sample.* v\[32:47]/,
  /v_(mov|swap)_b16|_[iubf]16.*(op_sel|0\.159)|lit\(|(neg|abs)\([-\d]|\|[-\d.]+\|/,
];

/** LLVM leaves this `sc1` out of the code, and stores the low half of this float's f64. */
const LOST_BY_LLVM = /_atomic_.*f64 a.* sc1|s_setreg_imm32_b32.*\d[.e]/;

/** gfx12 has halves in LLVM only on request. */
function askLlvm({ target, waveSize }: Machine) {
  const plain = openLlvmMc(target.name, `+wavefrontsize${waveSize}`);
  const halved = openLlvmMc(target.name, `+wavefrontsize${waveSize},+real-true16`);
  return (line: string) => (target.generation === 'gfx12' && /\d\.[lh]/.test(line) ? halved : plain);
}

async function disagreement(line: string, machine: Machine, llvmFor: ReturnType<typeof askLlvm>) {
  const ours = assembleText(line, machine);
  const { words, error } = await llvmFor(line).assemble(line);
  if ('error' in ours) {
    return words && !GARBLED_BY_LLVM.some((known) => known.test(ours.error.message)) && ours.error.message;
  }
  if (words === undefined) return !ONLY_LANEWISE.some((known) => known.test(line)) && `LLVM says ${error}`;
  if (ours.fixups.length > 0 || LOST_BY_LLVM.test(line)) return false;
  if (ours.instruction.words.join() !== words.join()) return 'the words differ';

  // The texts may differ only where LLVM's own doesn't give the same words again.
  const text = printInstruction(ours.instruction, machine);
  const llvm = llvmFor(text);
  const expected = (await llvm.disassemble(words)) ?? '';
  if (text === expected || (await llvm.assemble(expected)).words?.join() !== words.join()) return false;
  return `we print ${text}, and LLVM ${expected}`;
}

describeWithLlvm('instructions', () => {
  test.for(MACHINES)('on $target.name in wave$waveSize agree with llvm-mc', { timeout: 60_000 }, async (machine) => {
    const random = seededRandom(SEED);
    const llvmFor = askLlvm(machine);
    const lines = [...printedLines(random, machine), ...writtenLines(random, machine)];
    const found = await Promise.all(lines.map((line) => disagreement(line, machine, llvmFor)));
    expect(found.flatMap((problem, index) => (problem ? [`${lines[index]}: ${problem}`] : []))).toEqual([]);
  });
});
