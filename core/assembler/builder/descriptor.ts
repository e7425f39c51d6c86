/** Builds a kernel descriptor from the values that the source states, with LLVM's defaults and rules. */
import { descriptorVgprGranule, type Machine, type Target, type TargetId } from '../../isa/target';
import { alignUp, type BitField, readBits, writeBits } from '../../object/bytes';
import { USER_SGPR_SIZES, USER_SGPRS } from '../../object/descriptor';
import {
  ACCUM_BLOCKS,
  ACCUM_GRANULE,
  descriptorFieldsOf,
  SGPR_BLOCKS,
  SGPR_GRANULE,
  VGPR_BLOCKS,
} from '../../object/descriptor-fields';
import { memoize } from '../../support/memoize';

/** The stated values, by the name of the directive without `.amdhsa_`. */
export type FieldValues = (name: string) => number | undefined;

export interface DescriptorInput {
  readonly machine: Machine;
  readonly targetId: TargetId;
  readonly numberOf: FieldValues;
  /** `field` is the value to blame; it may be one that is missing. */
  readonly complain: (field: string, message: string) => void;
}

/** In bytes, as hardware needs them. */
export const ENTRY_ALIGNMENT = 256;
export const DESCRIPTOR_ALIGNMENT = 64;

const MAX_USER_SGPRS = 16;
const MAX_ACCUM_OFFSET = 256;

/** Every name that a descriptor for this target may state. */
export const descriptorFieldNames = memoize((target: Target): ReadonlySet<string> => {
  const names = [...descriptorFieldsOf(target).keys(), ...requiredFields(target), 'reserve_vcc', 'reserve_xnack_mask'];
  return new Set(target.features.has('architectedFlatScratch') ? names : [...names, 'reserve_flat_scratch']);
});

export function requiredFields(target: Target): string[] {
  return ['next_free_vgpr', 'next_free_sgpr', ...(target.features.has('unifiedVectorFile') ? ['accum_offset'] : [])];
}

/** The SGPRs that hardware keeps above a kernel's own: VCC, then the XNACK mask, then FLAT_SCRATCH. */
export function extraSgprs(target: Target, uses: { vcc: boolean; flatScratch: boolean; xnack: boolean }): number {
  if (target.limits.sgprFile !== undefined) {
    if (uses.flatScratch || target.features.has('architectedFlatScratch')) return 6;
    if (uses.xnack) return 4;
  }
  return uses.vcc ? 2 : 0;
}

export function mayReplay({ target, xnack }: TargetId): boolean {
  return target.features.has('xnack') && xnack !== false;
}

/** `bytes` start as zeros. The offset of the kernel's code is left to the caller. */
export function writeDescriptor(bytes: Uint8Array, input: DescriptorInput): void {
  const { machine, numberOf, complain } = input;
  const userSgprs = countUserSgprs(input);
  const implied: Partial<Record<string, number>> = {
    wavefront_size32: Number(machine.waveSize === 32),
    user_sgpr_count: userSgprs,
  };
  const store = (name: string, field: BitField, value: number): void => {
    if (value === 0) return;
    if (value > 0 && value < 2 ** field.width) writeBits(bytes, field, value);
    else complain(name, `.amdhsa_${name} must be from 0 to ${2 ** field.width - 1}, not ${value}`);
  };
  for (const field of descriptorFieldsOf(machine.target).values()) {
    store(field.name, field, numberOf(field.name) ?? implied[field.name] ?? field.initial);
  }
  if ((numberOf('user_sgpr_count') ?? userSgprs) < userSgprs) {
    complain(
      'user_sgpr_count',
      `.amdhsa_user_sgpr_count must be at least ${userSgprs}, which the enabled user SGPRs take`,
    );
  }
  writeVectorRegisters(bytes, input);
  // Preloaded arguments need their registers even if the code names none of them.
  const isPreloading = (numberOf('user_sgpr_kernarg_preload_length') ?? 0) > 0;
  writeScalarRegisters(bytes, input, isPreloading ? (numberOf('user_sgpr_count') ?? userSgprs) : 0);
}

function countUserSgprs({ numberOf, complain }: DescriptorInput): number {
  const preloaded = numberOf('user_sgpr_kernarg_preload_length') ?? 0;
  const preloadEnd = (preloaded + (numberOf('user_sgpr_kernarg_preload_offset') ?? 0)) * 4;
  const kernargSize = numberOf('kernarg_size') ?? 0;
  if (preloaded > MAX_USER_SGPRS) {
    complain('user_sgpr_kernarg_preload_length', `at most ${MAX_USER_SGPRS} words of arguments can be preloaded`);
  } else if (preloaded > 0 && kernargSize > 0 && preloadEnd > kernargSize) {
    complain(
      'user_sgpr_kernarg_preload_length',
      `preloading reads ${preloadEnd} bytes, but the arguments have ${kernargSize}`,
    );
  }
  const enabled = USER_SGPRS.filter((name) => numberOf(`user_sgpr_${name}`));
  return enabled.reduce((count, name) => count + USER_SGPR_SIZES[name], preloaded);
}

function writeVectorRegisters(bytes: Uint8Array, { machine, numberOf, complain }: DescriptorInput): void {
  const { target } = machine;
  const wave32 = descriptorFieldsOf(target).get('wavefront_size32');
  const waveSize = wave32 !== undefined && readBits(bytes, wave32) === 1 ? 32 : 64;
  const granule = descriptorVgprGranule({ target, waveSize });
  const count = numberOf('next_free_vgpr') ?? 0;
  const most = 2 ** VGPR_BLOCKS.width * granule;
  if (count < 0 || count > most)
    complain('next_free_vgpr', `.amdhsa_next_free_vgpr must be from 0 to ${most}, not ${count}`);
  const blocks = blocksFor(count, granule);
  writeBits(bytes, VGPR_BLOCKS, blocks);

  const shared = numberOf('shared_vgpr_count') ?? 0;
  if (shared > 0 && waveSize === 32) complain('shared_vgpr_count', 'only wave64 kernels can have shared VGPRs');
  if (shared > 0 && shared * 2 + blocks >= 2 ** VGPR_BLOCKS.width) {
    complain('shared_vgpr_count', 'shared and private VGPRs together must not exceed 256');
  }

  const accumOffset = numberOf('accum_offset');
  if (accumOffset === undefined) return;
  if (accumOffset < ACCUM_GRANULE || accumOffset > MAX_ACCUM_OFFSET || accumOffset % ACCUM_GRANULE !== 0) {
    complain('accum_offset', `.amdhsa_accum_offset must be a multiple of 4 from 4 to 256, not ${accumOffset}`);
  } else if (numberOf('next_free_vgpr') !== undefined && accumOffset > alignUp(Math.max(1, count), ACCUM_GRANULE)) {
    complain(
      'accum_offset',
      `.amdhsa_accum_offset is ${accumOffset}, beyond the ${count} registers of .amdhsa_next_free_vgpr`,
    );
  }
  writeBits(bytes, ACCUM_BLOCKS, blocksFor(accumOffset, ACCUM_GRANULE));
}

function writeScalarRegisters(
  bytes: Uint8Array,
  { targetId, numberOf, complain }: DescriptorInput,
  fewest: number,
): void {
  const { target } = targetId;
  for (const name of ['reserve_vcc', 'reserve_flat_scratch', 'reserve_xnack_mask']) {
    if (![0, 1].includes(numberOf(name) ?? 0)) complain(name, `.amdhsa_${name} must be 0 or 1`);
  }
  // Where the target id leaves XNACK open, the kernel's own word decides.
  const xnack = (numberOf('reserve_xnack_mask') ?? Number(mayReplay(targetId))) === 1;
  if (xnack !== mayReplay(targetId) && (xnack || targetId.xnack === true)) {
    complain(
      'reserve_xnack_mask',
      `.amdhsa_reserve_xnack_mask must be ${Number(!xnack)}, since XNACK is ${xnack ? 'off' : 'on'} for this target`,
    );
  }

  const count = numberOf('next_free_sgpr') ?? 0;
  const isAllocated = target.limits.sgprFile !== undefined;
  if (count < 0 || (isAllocated && count > target.limits.sgprs)) {
    complain('next_free_sgpr', `.amdhsa_next_free_sgpr must be from 0 to ${target.limits.sgprs}, not ${count}`);
  }
  if (!isAllocated) return;
  const uses = {
    vcc: numberOf('reserve_vcc') !== 0,
    flatScratch: numberOf('reserve_flat_scratch') !== 0,
    xnack,
  };
  writeBits(bytes, SGPR_BLOCKS, blocksFor(Math.max(count, fewest) + extraSgprs(target, uses), SGPR_GRANULE));
}

function blocksFor(count: number, granule: number): number {
  return Math.ceil(Math.max(1, count) / granule) - 1;
}
