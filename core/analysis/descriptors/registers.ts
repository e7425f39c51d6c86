/** The registers that a kernel names, against those that its descriptor and metadata count. */
import type { SourceKernel } from '../../assembler/assembly';
import { descriptorVgprGranule, type Target } from '../../isa/target';
import { alignUp } from '../../object/bytes';
import type { KernelDescriptor } from '../../object/descriptor';
import { ACCUM_GRANULE } from '../../object/descriptor-fields';
import type { Diagnostic } from '../../support/diagnostic';
import { countOf } from '../../support/wording';
import type { Program } from '../program';
import { occupancyOf } from '../resources/occupancy';
import { resourcesOf } from '../resources/resources';
import type { Routine } from '../routine';
import { atField, atInstruction, type Corrections, statedValue } from './stated';
import type { Extent, RegisterUsage } from './usage';

interface Demand {
  readonly code: `descriptor/${string}`;
  readonly field: string;
  /** The register that needs most, and where it is first used. */
  readonly register: string;
  readonly locate: () => number;
  readonly needed: number;
  /** What hardware gives, which is rounded up from what the field states. */
  readonly allocated: number;
  readonly noun: string;
}

const VCC_REGISTERS = 2;

export function checkRegisterCounts(routine: Routine, kernel: SourceKernel, usage: RegisterUsage): Diagnostic[] {
  return [
    ...checkAccumulatorOffset(routine, kernel, usage),
    ...checkDemand(routine, vectorDemand(kernel, usage)),
    ...checkScalars(routine, kernel, usage),
    ...checkMetadataCounts(routine, usage),
  ];
}

/** Where the descriptor alone keeps waves off the SIMD. Code that can't be followed may use the spare registers. */
export function checkSpareRegisters(
  routine: Routine,
  kernel: SourceKernel,
  usage: RegisterUsage,
  program: Program,
): Diagnostic[] {
  const { machine, footprints } = routine.graph;
  const { accumOffset = 0, workItemIds, vgprs: allocated } = kernel.descriptor;
  const value = Math.max(vectorDemand(kernel, usage).needed, accumOffset, workItemIds);
  const stated = statedValue(routine, 'next_free_vgpr')?.value;
  if (stated === undefined || value > allocated - descriptorVgprGranule(machine)) return [];
  if (footprints.some(({ isOpaque, flow }) => isOpaque || flow === 'indirectJump')) return [];

  const { demand, occupancy } = resourcesOf(program, routine);
  const { waves } = occupancyOf({ ...demand, vectorRegisters: value }, machine);
  if (waves <= occupancy.waves) return [];
  const gain = `${waves} waves fit on a SIMD, not ${occupancy.waves}`;
  const message = `the code needs ${value} of these ${stated} vector registers, and with that ${gain}`;
  return [
    atField(routine, { severity: 'hint', code: 'descriptor/spare-vgprs', message }, { field: 'next_free_vgpr', value }),
  ];
}

function checkAccumulatorOffset(
  routine: Routine,
  { descriptor: { accumOffset } }: SourceKernel,
  usage: RegisterUsage,
): Diagnostic[] {
  const { vgprs, agprs } = usage;
  if (accumOffset === undefined || vgprs.size <= accumOffset) return [];
  const offset = alignUp(vgprs.size, ACCUM_GRANULE);
  const total = agprs.size > 0 ? offset + agprs.size : vgprs.size;
  const corrections: Corrections =
    total > (statedValue(routine, 'next_free_vgpr')?.value ?? total)
      ? [
          { field: 'accum_offset', value: offset },
          { field: 'next_free_vgpr', value: total },
        ]
      : [{ field: 'accum_offset', value: offset }];
  const message = `${nameOf('v', vgprs)} lies among the AGPRs, which start at offset ${accumOffset}`;
  // Shipped kernels that name no AGPR reach all their registers as VGPRs.
  const severity = agprs.size > 0 ? 'warning' : 'information';
  return [atInstruction(routine, vgprs.locate(), { severity, code: 'descriptor/accum-offset', message }, corrections)];
}

function vectorDemand({ descriptor }: SourceKernel, usage: RegisterUsage): Demand {
  const { vgprs, agprs } = usage;
  const agprEnd = agprs.size === 0 ? 0 : (descriptor.accumOffset ?? 0) + agprs.size;
  const isAgpr = agprEnd > vgprs.size;
  return {
    code: 'descriptor/vgprs',
    field: 'next_free_vgpr',
    register: isAgpr ? nameOf('a', agprs) : nameOf('v', vgprs),
    locate: (isAgpr ? agprs : vgprs).locate,
    needed: Math.max(vgprs.size, agprEnd),
    allocated: descriptor.vgprs,
    noun: 'vector register',
  };
}

/** Before gfx10, VCC lies in the last two SGPRs that a wave gets. From then on, every wave has all SGPRs. */
export function vccSgprOf({ sgprs }: KernelDescriptor, { limits: { sgprFile } }: Target): number | undefined {
  return sgprs === undefined || sgprFile === undefined ? undefined : alignUp(sgprs, sgprFile.granule) - VCC_REGISTERS;
}

function checkScalars(routine: Routine, { descriptor }: SourceKernel, usage: RegisterUsage): Diagnostic[] {
  const { sgprs, usesVcc } = usage;
  const vccSgpr = vccSgprOf(descriptor, routine.graph.machine.target);
  if (vccSgpr === undefined) return [];
  return checkDemand(routine, {
    code: 'descriptor/sgprs',
    field: 'next_free_sgpr',
    register: nameOf('s', sgprs),
    locate: sgprs.locate,
    needed: sgprs.size,
    allocated: usesVcc ? vccSgpr : vccSgpr + VCC_REGISTERS,
    noun: 'SGPR',
  });
}

function checkDemand(
  routine: Routine,
  { code, field, register, locate, needed, allocated, noun }: Demand,
): Diagnostic[] {
  const stated = statedValue(routine, field)?.value ?? allocated;
  if (needed <= Math.min(stated, allocated)) return [];
  const isOutside = needed > allocated;
  const reason = isOutside
    ? `the descriptor allocates ${allocated}`
    : `the descriptor states ${stated}, and only rounding makes that enough`;
  const message = `${register} needs ${countOf(needed, noun)}, but ${reason}`;
  const severity = isOutside ? 'warning' : 'information';
  return [atInstruction(routine, locate(), { severity, code, message }, [{ field, value: needed }])];
}

/** Hardware never sees these counts, but runtimes and profilers work out occupancy from them. */
function checkMetadataCounts(routine: Routine, usage: RegisterUsage): Diagnostic[] {
  const { vgprs, agprs, sgprs } = usage;
  const counts = { '.vgpr_count': vgprs.size, '.agpr_count': agprs.size, '.sgpr_count': sgprs.size };
  return Object.entries(counts).flatMap(([field, value]) => {
    const stated = statedValue(routine, field)?.value ?? value;
    if (stated >= value) return [];
    const message = `the metadata's ${field} is ${stated}, but the code uses ${value}`;
    return [atField(routine, { severity: 'information', code: 'descriptor/metadata', message }, { field, value })];
  });
}

function nameOf(prefix: string, { size }: Extent): string {
  return `${prefix}${size - 1}`;
}
