/** Vector registers beyond those that a kernel has. Hardware reads v0 in their place and drops writes to them. */
import { printRegister } from '../../isa/register-names';
import { FIRST_AGPR, Scalar } from '../../isa/registers';
import type { RegisterAccess } from '../../isa/semantics/accesses';
import { ModeField } from '../../isa/semantics/values/mode';
import { countOf } from '../../support/wording';
import type { DispatchPlan } from '../plan';
import { describeWave, type Wave } from '../wave';
import { type Facts, isMissing } from './facts';
import type { Finding } from './finding';

/** In GPR index mode, the bit of M0 that says whether the index is added to an operand. */
const INDEX_MODE_BITS: Partial<Record<string, number>> = { src0: 12, src1: 13, src2: 14, vdst: 15 };

export function isIndexModeOn({ scalars }: Wave, { machine }: DispatchPlan): boolean {
  return machine.target.generation === 'gfx9' && (((scalars[Scalar.mode] ?? 0) >>> ModeField.gprIndexing) & 1) === 1;
}

export function findMissingRegister(wave: Wave, facts: Facts, plan: DispatchPlan): Finding | undefined {
  for (const access of [...facts.reads, ...facts.writes]) {
    const shift = indexAddedTo(access, wave, facts, plan);
    if (!isMissing(access, shift, plan)) continue;
    const describe = (): string => {
      const register = printRegister({ kind: 'vector', index: access.index, count: access.count }, plan.machine.target);
      const has = access.index < FIRST_AGPR ? countOf(plan.vgprs, 'VGPR') : countOf(plan.agprs, 'AGPR');
      const index = shift > 0 ? ` plus the index ${shift}` : '';
      return `wave ${describeWave(wave)} uses ${register}${index}, but the kernel has ${has}`;
    };
    return { kind: 'outOfRange', wave, lane: undefined, describe };
  }
  return undefined;
}

function indexAddedTo({ role = 'simm' }: RegisterAccess, wave: Wave, facts: Facts, plan: DispatchPlan): number {
  const m0 = wave.scalars[Scalar.m0] ?? 0;
  const mnemonic = facts.instruction?.mnemonic ?? '';
  if (facts.isIndexed) {
    // These two take ten bits of M0 for the source and ten for the destination.
    if (/movrelsd_2|swaprel/.test(mnemonic)) return (role === 'vdst' ? m0 >>> 16 : m0) & 0x3ff;
    return (role === 'vdst' ? /movrels?d/ : /movrels/).test(mnemonic) ? m0 : 0;
  }
  const bit = INDEX_MODE_BITS[role];
  const isIndexed = bit !== undefined && mnemonic.startsWith('v_') && isIndexModeOn(wave, plan) && (m0 >>> bit) & 1;
  return isIndexed ? m0 & 0xff : 0;
}
