/** How many waves of a kernel fit on a SIMD, as the compiler reckons it. */
import { type Machine, type Target, vectorFile } from '../../isa/target';
import { alignUp } from '../../object/bytes';
import { ACCUM_GRANULE } from '../../object/descriptor-fields';
import { partitionPoint } from '../../support/partition-point';

/** What each wave or workgroup is given. */
export interface Demand {
  /** VGPRs and AGPRs together, as `vectorRegisterDemand` adds them. */
  readonly vectorRegisters: number;
  /** VCC and the other reserved registers included. */
  readonly sgprs: number;
  readonly ldsBytes: number;
  readonly workgroupSizes: { readonly smallest: number; readonly largest: number };
  readonly workgroupProcessorMode: boolean;
}

export type Resource = 'vectorRegisters' | 'sgprs' | 'ldsBytes';

export interface Occupancy {
  readonly waves: number;
  readonly maximum: number;
  /** What keeps it below the maximum. */
  readonly limitedBy: readonly (Resource | 'workgroupSize')[];
  readonly nextStep: OccupancyStep | undefined;
}

export interface OccupancyStep {
  readonly waves: number;
  /** How much must go of each resource. */
  readonly savings: readonly { readonly resource: Resource; readonly amount: number }[];
}

export const LARGEST_WORKGROUP = 1024;

const RESOURCES: readonly Resource[] = ['vectorRegisters', 'sgprs', 'ldsBytes'];

const BARRIERS_PER_COMPUTE_UNIT = 16;
/** However many SGPRs a wave can name, this many waves fit. */
const FEWEST_WAVES_BY_SGPRS = 7;

export function vectorRegisterDemand(vgprs: number, agprs: number, target: Target): number {
  if (agprs === 0 || !target.features.has('unifiedVectorFile')) return Math.max(vgprs, agprs);
  return alignUp(vgprs, ACCUM_GRANULE) + agprs;
}

export function occupancyOf(demand: Demand, machine: Machine): Occupancy {
  const maximum = machine.target.limits.wavesPerSimd;
  const waves = wavesFor(demand, machine);
  const nothing = { ...demand, vectorRegisters: 0, sgprs: 0, ldsBytes: 0 };
  if (waves === wavesFor(nothing, machine)) {
    return { waves, maximum, limitedBy: waves < maximum ? ['workgroupSize'] : [], nextStep: undefined };
  }
  const savings = RESOURCES.flatMap((resource) => {
    const raisesOccupancy = (amount: number): boolean => wavesFor({ ...nothing, [resource]: amount }, machine) > waves;
    const amount = demand[resource] - (partitionPoint(demand[resource] + 1, raisesOccupancy) - 1);
    return amount > 0 ? [{ resource, amount }] : [];
  });
  const reduced = { ...demand };
  for (const { resource, amount } of savings) reduced[resource] -= amount;
  const limitedBy = savings.map(({ resource }) => resource);
  return { waves, maximum, limitedBy, nextStep: { waves: wavesFor(reduced, machine), savings } };
}

function wavesFor(demand: Demand, machine: Machine): number {
  const { wavesPerSimd, sgprFile } = machine.target.limits;
  const { size, granule } = vectorFile(machine);
  const byVectors = Math.floor(size / (Math.ceil(demand.vectorRegisters / granule) * granule));
  const bySgprs = sgprFile ? Math.max(FEWEST_WAVES_BY_SGPRS, Math.floor(sgprFile.size / demand.sgprs)) : wavesPerSimd;
  return Math.max(1, Math.min(wavesPerSimd, byVectors, bySgprs, wavesByWorkgroups(demand, machine)));
}

/** Waves come in whole workgroups, each with its LDS and a barrier. The best of the allowed sizes counts. */
function wavesByWorkgroups(demand: Demand, { target, waveSize }: Machine): number {
  const { limits } = target;
  const computeUnits = demand.workgroupProcessorMode && target.features.has('workgroupProcessors') ? 2 : 1;
  const simds = limits.simdsPerComputeUnit * computeUnits;
  const waveSlots = limits.wavesPerSimd * simds;
  const groupsByLds = Math.floor((limits.ldsBytes * computeUnits) / demand.ldsBytes);
  const groupsOf = (waves: number): number => {
    const groupsByBarriers = waves === 1 ? waveSlots : BARRIERS_PER_COMPUTE_UNIT * computeUnits;
    return Math.min(groupsByLds, groupsByBarriers, Math.floor(waveSlots / waves));
  };
  if (groupsByLds === 0) return 1;

  const smallest = Math.ceil(demand.workgroupSizes.smallest / waveSize);
  const largest = Math.ceil(demand.workgroupSizes.largest / waveSize);
  const [withSmallest, withLargest] = [smallest * groupsOf(smallest), largest * groupsOf(largest)];
  if (withLargest >= withSmallest) return Math.ceil(withLargest / simds);
  // As many groups as with the smallest size, each as large as the wave slots allow.
  const groups = groupsOf(smallest);
  return Math.ceil((groups * Math.min(largest, Math.floor(waveSlots / groups))) / simds);
}
