/** The most that a routine's code asks of each resource, and the first instruction that does. */
import { Scalar } from '../../isa/registers';
import {
  AGPR_SLOTS,
  FIRST_SCALAR_SLOT,
  SLOT_COUNT,
  type SlotSpan,
  sgprSlots,
  VGPR_SLOTS,
} from '../registers/register-set';
import type { Program } from '../program';
import { oncePerGraph } from '../report';
import { withCallees } from '../resources';
import type { Routine } from '../routine';

export interface Extent {
  /** One more than the highest register, or than the highest byte. */
  readonly size: number;
  readonly index: number;
}

export interface RegisterUsage {
  readonly vgprs: Extent;
  readonly agprs: Extent;
  readonly sgprs: Extent;
  readonly usesVcc: boolean;
}

interface Usage extends RegisterUsage {
  /** From the constant offsets of LDS instructions. */
  readonly lds: Extent;
  readonly firstScratchAccess: number | undefined;
  /** The first instruction that saves only the low half of EXEC. */
  readonly firstNarrowMask: number | undefined;
  readonly scalarLoads: readonly number[];
}

const NONE: Extent = { size: 0, index: 0 };
const LDS_ACCESS = /^ds_(read|write|load|store)_[biu]\d/;

/** A kernel's callees run in its registers. What they need shows at its first call. */
export function registersUsedBy(program: Program, routine: Routine): RegisterUsage {
  let usage: RegisterUsage = usageOf(routine.graph);
  const index = routine.graph.footprints.findIndex(({ flow }) => flow === 'call');
  if (index < 0) return usage;
  const larger = (own: Extent, { size }: Extent): Extent => (size > own.size ? { size, index } : own);
  for (const callee of withCallees(program, routine)) {
    if (callee.source.kind === 'kernel') continue;
    const { vgprs, agprs, sgprs, usesVcc } = usageOf(callee.graph);
    usage = {
      vgprs: larger(usage.vgprs, vgprs),
      agprs: larger(usage.agprs, agprs),
      sgprs: larger(usage.sgprs, sgprs),
      usesVcc: usage.usesVcc || usesVcc,
    };
  }
  return usage;
}

export const usageOf = oncePerGraph((graph): Usage => {
  const firstUse = new Int32Array(SLOT_COUNT).fill(-1);
  for (let index = graph.footprints.length - 1; index >= 0; index--) {
    for (const slot of graph.footprints[index]?.reads ?? []) firstUse[slot] = index;
    for (const slot of graph.footprints[index]?.writes ?? []) firstUse[slot] = index;
  }
  const extentOf = ({ first, end }: SlotSpan): Extent => {
    const highest = firstUse.subarray(first, end).findLastIndex((index) => index >= 0);
    return { size: highest + 1, index: firstUse[first + highest] ?? 0 };
  };

  let lds = NONE;
  let firstScratchAccess: number | undefined;
  let firstNarrowMask: number | undefined;
  const scalarLoads: number[] = [];
  graph.instructions.forEach((instruction, index) => {
    if (instruction === undefined || instruction.format.startsWith('VOP')) return;
    const { mnemonic, modifiers } = instruction;
    const offset = modifiers.offset ?? 0;
    if (offset >= lds.size && !modifiers.gds && LDS_ACCESS.test(mnemonic)) lds = { size: offset + 1, index };
    if (mnemonic.startsWith('scratch_')) firstScratchAccess ??= index;
    if (mnemonic.endsWith('_saveexec_b32')) firstNarrowMask ??= index;
    if (mnemonic.startsWith('s_load_')) scalarLoads.push(index);
  });
  return {
    vgprs: extentOf(VGPR_SLOTS),
    agprs: extentOf(AGPR_SLOTS),
    sgprs: extentOf(sgprSlots(graph.machine.target)),
    usesVcc: firstUse[FIRST_SCALAR_SLOT + Scalar.vccLo] !== -1,
    lds,
    firstScratchAccess,
    firstNarrowMask,
    scalarLoads,
  };
});
