/** What a kernel takes from the hardware, counted as the compiler counts it. */
import type { SourceKernel } from '../../assembler/assembly';
import { extraSgprs, mayReplay } from '../../assembler/builder/descriptor';
import { Scalar } from '../../isa/registers';
import type { TargetId } from '../../isa/target';
import { SGPR_GRANULE } from '../../object/descriptor-fields';
import type { Program } from '../program';
import { registersOfRoutine } from '../registers/block-registers';
import {
  AGPR_SLOTS,
  type RegisterCounts,
  RegisterSet,
  type SlotSpan,
  sgprSlots,
  slotsOf,
  VGPR_SLOTS,
} from '../registers/register-set';
import type { Routine } from '../routine';
import { type Demand, LARGEST_WORKGROUP, type Occupancy, occupancyOf, vectorRegisterDemand } from './occupancy';

/** Registers are counted up to the highest that the code or its callees name. SGPRs include the reserved ones. */
export interface Resources extends RegisterCounts {
  readonly ldsBytes: number;
  readonly scratchBytes: number;
  readonly codeBytes: number;
  /** What the descriptor asks for, or what the code uses if that is more. It decides the occupancy. */
  readonly demand: Demand;
  /** Those of the demand that the code doesn't use. */
  readonly spareVectorRegisters: number;
  readonly occupancy: Occupancy;
}

const callees = new WeakMap<Routine, readonly Routine[]>();

export function resourcesOf(program: Program, routine: Routine): Resources {
  const { machine, targetId } = program.assembly;
  const { target } = machine;
  const { kernel, size } = routine.source;
  const used = usedRegisters(program, routine);
  const slots = used.slots();
  const extentOf = ({ first, end }: SlotSpan): number =>
    Math.max(0, (slots.findLast((slot) => slot < end) ?? -1) + 1 - first);

  const [vgprs, agprs] = [extentOf(VGPR_SLOTS), extentOf(AGPR_SLOTS)];
  const reserved = reservedSgprs(used, kernel, targetId);
  const sgprs = extentOf(sgprSlots(target)) + reserved;
  const ldsBytes = kernel?.descriptor.groupSegmentSize ?? 0;
  const usedVectors = vectorRegisterDemand(vgprs, agprs, target);
  const demand = {
    vectorRegisters: Math.max(usedVectors, requestedVectorRegisters(kernel)),
    sgprs: Math.max(sgprs, requestedSgprs(kernel, reserved)),
    ldsBytes,
    workgroupSizes: workgroupSizesOf(kernel),
    workgroupProcessorMode: kernel?.descriptor.workgroupProcessorMode ?? true,
  };
  const scratchBytes = kernel?.descriptor.privateSegmentSize ?? 0;
  const occupancy = occupancyOf(demand, machine);
  const spareVectorRegisters = demand.vectorRegisters - usedVectors;
  return { vgprs, agprs, sgprs, ldsBytes, scratchBytes, codeBytes: size, demand, spareVectorRegisters, occupancy };
}

/** The routine, and all that it may call, however indirectly. */
export function withCallees(program: Program, routine: Routine): ReadonlySet<Routine> {
  // A set's iterator also visits what is added on the way.
  const reached = new Set([routine]);
  for (const current of reached) {
    const known = callees.get(current) ?? calleesOf(program, current);
    callees.set(current, known);
    for (const callee of known) reached.add(callee);
  }
  return reached;
}

function usedRegisters(program: Program, routine: Routine): RegisterSet {
  const used = RegisterSet.of(routine.entryValues?.flatMap(slotsOf));
  for (const { graph } of withCallees(program, routine)) used.addAll(registersOfRoutine(graph));
  return used;
}

/** A function's address may be taken far from the call, so every routine that this one names counts. */
function calleesOf(program: Program, routine: Routine): Routine[] {
  if (!routine.graph.footprints.some(({ flow }) => flow === 'call' || flow === 'indirectJump')) return [];
  const { instructions, symbols } = program.assembly;
  return instructions.slice(routine.source.first, routine.source.end).flatMap(({ reference }) => {
    const index = reference === undefined ? undefined : symbols.get(reference)?.instructionIndex;
    return (index === undefined ? undefined : program.routineAt(index)) ?? [];
  });
}

/** A descriptor reserves VCC and flat scratch unless it says otherwise. Without one, the code decides. */
function reservedSgprs(used: RegisterSet, kernel: SourceKernel | undefined, targetId: TargetId): number {
  const isReserved = (field: string, index: number): boolean =>
    kernel?.fields.get('next_free_sgpr') !== undefined
      ? kernel.fields.get(field)?.value !== 0
      : slotsOf({ file: 'scalar', index, count: 2 }).some((slot) => used.has(slot));
  return extraSgprs(targetId.target, {
    vcc: isReserved('reserve_vcc', Scalar.vccLo),
    flatScratch: isReserved('reserve_flat_scratch', Scalar.flatScratchLo),
    xnack: mayReplay(targetId),
  });
}

function requestedVectorRegisters(kernel: SourceKernel | undefined): number {
  return kernel?.fields.get('next_free_vgpr')?.value ?? kernel?.descriptor.vgprs ?? 0;
}

/** The descriptor counts in granules, so it bounds the number that it was made from. */
function requestedSgprs(kernel: SourceKernel | undefined, reserved: number): number {
  const granted = kernel?.descriptor.sgprs;
  if (granted === undefined) return 0;
  const stated = (kernel?.fields.get('next_free_sgpr')?.value ?? 0) + reserved;
  return Math.min(granted, Math.max(stated, granted - SGPR_GRANULE + 1));
}

function workgroupSizesOf(kernel: SourceKernel | undefined): Demand['workgroupSizes'] {
  const required = kernel?.metadata?.requiredWorkgroupSize?.reduce((product, size) => product * size, 1);
  const largest = Math.min(required || kernel?.metadata?.maxFlatWorkgroupSize || LARGEST_WORKGROUP, LARGEST_WORKGROUP);
  return { smallest: required ? largest : 1, largest };
}
