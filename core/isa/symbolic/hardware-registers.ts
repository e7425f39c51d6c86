/** The operand of `s_getreg` and `s_setreg`: a register and a run of its bits. */
import { memoize } from '../../support/memoize';
import { refuse, requireRange } from '../refusal';
import type { Call } from '../statement';
import type { Generation, Target } from '../target';
import { type NamedNumbers, namedNumbers, nameOfNumber, requireName } from './named-numbers';

export interface HardwareRegisterBits {
  readonly id: number;
  readonly offset: number;
  readonly size: number;
}

const BEFORE_GFX12 = '1:MODE 2:STATUS 3:TRAPSTS 5:GPR_ALLOC 6:LDS_ALLOC 7:IB_STS 15:SH_MEM_BASES';
const TRAP_ADDRESSES = '16:TBA_LO 17:TBA_HI 18:TMA_LO 19:TMA_HI';
const RDNA = '20:FLAT_SCR_LO 21:FLAT_SCR_HI 23:HW_ID1 24:HW_ID2';

const BY_GENERATION: Record<Generation, string> = {
  gfx9: `${BEFORE_GFX12} 4:HW_ID ${TRAP_ADDRESSES}`,
  gfx10: `${BEFORE_GFX12} ${TRAP_ADDRESSES} ${RDNA} 23:HW_ID 25:POPS_PACKER`,
  gfx11: `${BEFORE_GFX12} ${RDNA} 18:PERF_SNAPSHOT_PC_LO 19:PERF_SNAPSHOT_PC_HI 27:PERF_SNAPSHOT_DATA 29:SHADER_CYCLES`,
  gfx12: `1:WAVE_MODE 2:WAVE_STATUS 4:WAVE_STATE_PRIV 5:WAVE_GPR_ALLOC 6:WAVE_LDS_ALLOC 7:IB_STS
    10:PERF_SNAPSHOT_DATA 11:PERF_SNAPSHOT_PC_LO 12:PERF_SNAPSHOT_PC_HI 15:PERF_SNAPSHOT_DATA1 16:PERF_SNAPSHOT_DATA2
    17:WAVE_EXCP_FLAG_PRIV 18:WAVE_EXCP_FLAG_USER 19:WAVE_TRAP_CTRL 20:WAVE_SCRATCH_BASE_LO 21:WAVE_SCRATCH_BASE_HI
    23:WAVE_HW_ID1 24:WAVE_HW_ID2 26:WAVE_SCHED_MODE 29:SHADER_CYCLES_LO 30:SHADER_CYCLES_HI
    31:WAVE_DVGPR_ALLOC_LO 32:WAVE_DVGPR_ALLOC_HI`,
};

const CHIPLETS = `20:XCC_ID 21:SQ_PERF_SNAPSHOT_DATA 22:SQ_PERF_SNAPSHOT_DATA1 23:SQ_PERF_SNAPSHOT_PC_LO
  24:SQ_PERF_SNAPSHOT_PC_HI`;

const WHOLE_REGISTER = 32;

export const hardwareRegistersOf = memoize(({ generation, features }: Target): NamedNumbers => {
  const cyclesOrXnack = features.has('cycleRegister') ? '29:SHADER_CYCLES' : '22:XNACK_MASK';
  const added = generation === 'gfx10' ? cyclesOrXnack : features.has('chiplets') ? CHIPLETS : '';
  const names = [...namedNumbers('HW_REG_', `${BY_GENERATION[generation]} ${added}`)];
  // gfx12 also knows each name without `WAVE`, as earlier generations wrote it.
  return new Map([...names, ...names.map(([name, id]) => [name.replace('_WAVE_', '_'), id] as const)]);
});

export function hardwareRegisterName(id: number, target: Target): string | undefined {
  return nameOfNumber(hardwareRegistersOf(target), id);
}

export function hardwareRegisterId(name: string, target: Target): number | undefined {
  return hardwareRegistersOf(target).get(name);
}

export function decodeHardwareRegister(operand: number): HardwareRegisterBits {
  return { id: operand & 0x3f, offset: (operand >> 6) & 0x1f, size: ((operand >> 11) & 0x1f) + 1 };
}

export function printHardwareRegister(operand: number, target: Target): string {
  const { id, offset, size } = decodeHardwareRegister(operand);
  const bits = offset === 0 && size === WHOLE_REGISTER ? '' : `, ${offset}, ${size}`;
  return `hwreg(${hardwareRegisterName(id, target) ?? id}${bits})`;
}

export function evaluateHardwareRegister(call: Call, target: Target): number {
  const [register, offset = 0, size = WHOLE_REGISTER] = call.arguments;
  if (call.arguments.length !== 1 && call.arguments.length !== 3) {
    refuse(call, 'operand', 'write hwreg(register) or hwreg(register, first bit, number of bits)');
  }
  const id =
    typeof register === 'string'
      ? requireName(call, `a hardware register of ${target.name}`, hardwareRegistersOf(target), register)
      : requireRange(call, 'the hardware register', register, 0, 63);
  const firstBit = requireRange(call, 'the first bit', offset, 0, WHOLE_REGISTER - 1);
  return id | (firstBit << 6) | ((requireRange(call, 'the number of bits', size, 1, WHOLE_REGISTER) - 1) << 11);
}
