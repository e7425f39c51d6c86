/** The most that a routine's code asks of each resource, and the first instruction that does. */
import { Scalar } from '../../isa/registers';
import { oncePerGraph } from '../flow/flow-graph';
import type { Footprint } from '../flow/footprint';
import type { Program } from '../program';
import { registersOfRoutine } from '../registers/block-registers';
import { AGPR_SLOTS, FIRST_SCALAR_SLOT, type SlotSpan, sgprSlots, VGPR_SLOTS } from '../registers/register-set';
import { withCallees } from '../resources/resources';
import type { Routine } from '../routine';

export interface Extent {
  /** One more than the highest register, or than the highest byte. */
  readonly size: number;
  /** Finds the instruction, which is only needed when there is something to report. */
  readonly locate: () => number;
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

const NONE: Extent = { size: 0, locate: () => 0 };
const LDS_ACCESS = /^ds_(read|write|load|store)_[biu]\d/;

/** A kernel's callees run in its registers. What they need shows at its first call. */
export function registersUsedBy(program: Program, routine: Routine): RegisterUsage {
  let usage: RegisterUsage = usageOf(routine.graph);
  const index = routine.graph.footprints.findIndex(({ flow }) => flow === 'call');
  if (index < 0) return usage;
  const larger = (own: Extent, { size }: Extent): Extent => (size > own.size ? { size, locate: () => index } : own);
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
  const used = registersOfRoutine(graph);
  const slots = used.slots();
  const extentOf = ({ first, end }: SlotSpan): Extent => {
    const highest = slots.findLast((slot) => slot >= first && slot < end);
    if (highest === undefined) return NONE;
    const uses = ({ reads, writes }: Footprint): boolean => writes.includes(highest) || reads.includes(highest);
    return { size: highest + 1 - first, locate: () => graph.footprints.findIndex(uses) };
  };

  let lds = NONE;
  let firstScratchAccess: number | undefined;
  let firstNarrowMask: number | undefined;
  const scalarLoads: number[] = [];
  graph.footprints.forEach(({ accesses: { memory }, execChange }, index) => {
    const instruction = graph.instructions[index];
    if (instruction === undefined || (memory === undefined && execChange === undefined)) return;
    const { mnemonic, modifiers } = instruction;
    if (memory?.space === 'lds' && !modifiers.gds && LDS_ACCESS.test(mnemonic)) {
      const size = (modifiers.offset ?? 0) + 1;
      if (size > lds.size) lds = { size, locate: () => index };
    }
    if (memory?.space === 'scratch') firstScratchAccess ??= index;
    if (memory?.space === 'scalar') scalarLoads.push(index);
    if (memory === undefined && mnemonic.endsWith('_saveexec_b32')) firstNarrowMask ??= index;
  });
  return {
    vgprs: extentOf(VGPR_SLOTS),
    agprs: extentOf(AGPR_SLOTS),
    sgprs: extentOf(sgprSlots(graph.machine.target)),
    usesVcc: used.has(FIRST_SCALAR_SLOT + Scalar.vccLo),
    lds,
    firstScratchAccess,
    firstNarrowMask,
    scalarLoads,
  };
});
