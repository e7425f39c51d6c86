/** Rules that span the operands of a vector ALU instruction. */
import { countOrNone, listOf } from '../../support/wording';
import type { PlacedOperand } from '../families/family';
import type { Instruction, Operand, OperandRole } from '../instruction';
import { printOperand } from '../print';
import { refuse } from '../refusal';
import { printRegister } from '../register-names';
import { Scalar } from '../registers';
import type { Span } from '../statement';
import type { Machine } from '../target';

/** A decoded instruction beside what was written for it. A VOPD pair is two of these. */
export interface Half {
  readonly instruction: Instruction;
  readonly placed: readonly PlacedOperand[];
  readonly span: Span;
}

const READS_VCC_UNSEEN = /^v_(div_fmas|dual_cndmask)/;
const READS_M0_UNSEEN = /^v_(movrel|interp_(p1|p2|mov))/;
const WIDE_SHIFT = /^v_(lshlrev_b|lshrrev_b|ashrrev_i)64$/;
const ACCUMULATES = /fmac|dot2acc/;

/** Each source of a VOPD pair has its own read port, with this many banks. */
const DUAL_BANKS: readonly (readonly [OperandRole, number])[] = [
  ['src0', 4],
  ['src1', 4],
  ['src2', 2],
];

export function checkConstantBus(halves: readonly Half[], machine: Machine): void {
  if (!halves.some(readsScalars)) return;
  const mnemonic = halves[0]?.instruction.mnemonic ?? '';
  const limit = WIDE_SHIFT.test(mnemonic) ? 1 : machine.target.limits.constantBusReads;
  const reads = new Map<string, Operand | string>();
  let culprit: Span | undefined;
  for (const { instruction } of halves) {
    for (const name of unseenReads(instruction)) reads.set(name, `${name} (implicitly)`);
  }
  for (const half of halves) {
    for (const operand of half.instruction.operands) {
      const key = busKey(operand, half.instruction, machine);
      if (key === undefined || reads.has(key)) continue;
      reads.set(key, operand);
      if (reads.size > limit) culprit ??= spanOf(half, operand.role);
    }
  }
  if (culprit === undefined) return;
  const names = [...reads.values()].map((read) => (typeof read === 'string' ? read : printOperand(read, machine)));
  const rule = `${mnemonic} can read ${countOrNone(limit, 'scalar value')} (SGPR or literal) on ${machine.target.name}`;
  refuse(culprit, 'constant-bus', `${rule}, but this reads ${listOf(names, 'and')}: move one to a VGPR`);
}

export function checkDualBanks(first: Half, second: Half, machine: Machine): void {
  // gfx12 sends the source of a second move through the third port.
  const isTwoMoves = [first, second].every(({ instruction }) => instruction.mnemonic === 'v_dual_mov_b32');
  if (isTwoMoves && machine.target.generation === 'gfx12') return;
  for (const [role, banks] of DUAL_BANKS) {
    const [x, y] = [vgprIn(first.instruction, role), vgprIn(second.instruction, role)];
    if (x === undefined || y === undefined || x % banks !== y % banks) continue;
    const rule = `the two ${role} operands of a VOPD pair must be in different VGPR banks (number modulo ${banks})`;
    refuse(spanOf(second, role), 'dual-bank', `${rule}, but v${x} and v${y} are both in bank ${x % banks}`);
  }
}

/** The second destination is stored without its lowest bit, so this is checked on what was written. */
export function checkDualDestinations(first: readonly PlacedOperand[], second: readonly PlacedOperand[]): void {
  const [x, y] = [first[0]?.written, second[0]?.written];
  if (x?.value.kind !== 'vector' || y?.value.kind !== 'vector' || (x.value.index ^ y.value.index) & 1) return;
  const found = `v${x.value.index} and v${y.value.index}`;
  refuse(y, 'dual-bank', `a VOPD pair must write one even and one odd VGPR, not ${found}`);
}

function readsScalars({ instruction }: Half): boolean {
  return instruction.operands.some(({ role, value }) => value.kind !== 'vector' && role !== 'sdst');
}

/** LLVM counts an unseen VCC as the whole pair, even in wave32. */
function unseenReads({ mnemonic, format }: Instruction): string[] {
  if (READS_VCC_UNSEEN.test(mnemonic)) return ['vcc'];
  return READS_M0_UNSEEN.test(mnemonic) && format !== 'VINTERP' ? ['m0'] : [];
}

/** Operands with the same key travel over the bus once. */
function busKey({ role, value, type }: Operand, { mnemonic }: Instruction, { target }: Machine): string | undefined {
  if (!role.startsWith('src')) return undefined;
  switch (value.kind) {
    case 'scalar':
      // The lane to write may come from m0 without using the bus.
      return mnemonic === 'v_writelane_b32' && role === 'src1' && value.index === Scalar.m0
        ? undefined
        : printRegister(value, target);
    case 'special':
      return value.name === 'null' || value.name === 'src_lds_direct' ? undefined : value.name;
    case 'literal':
      return type === 'b64' || type === 'f64' ? 'wide literal' : 'literal';
    default:
      return undefined;
  }
}

function vgprIn({ mnemonic, operands }: Instruction, role: OperandRole): number | undefined {
  const actual = role === 'src2' && ACCUMULATES.test(mnemonic) ? 'vdst' : role;
  const value = operands.find((operand) => operand.role === actual)?.value;
  return value?.kind === 'vector' ? value.index : undefined;
}

function spanOf({ placed, span }: Half, role: OperandRole): Span {
  return placed.find(({ spec }) => spec.role === role)?.written ?? span;
}
