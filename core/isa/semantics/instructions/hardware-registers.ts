/** `s_getreg` and `s_setreg`. */
import { Aperture, Scalar } from '../../registers';
import { decodeHardwareRegister, hardwareRegisterName } from '../../symbolic/hardware-registers';
import type { Define } from '../definition';
import { scalarRegister } from '../operands/frame';
import type { Step } from '../step';
import { b32 } from '../values/data-types';
import { type Int, int, intOf } from '../values/int';
import { ModeField } from '../values/mode';
import { apply } from '../values/value';
import { branchStackDepth, mode, place, readClock, setModeField } from './wave-state';

/** The registers that reflect other state, by LLVM's names without their prefix. The rest are plain stores. */
const DERIVED_REGISTERS: Partial<Record<string, (step: Step) => Int>> = {
  MODE: (step) => mode(step).withField(ModeField.branchStackPointer, 3, branchStackDepth()),
  STATUS: status,
  STATE_PRIV: (step) => intOf(step.scc).shl(9),
  HW_ID: () =>
    fields([place('waveSlot'), 0], [place('simd'), 4], [place('computeUnit'), 8], [place('shaderEngine'), 13]),
  HW_ID1: () =>
    fields([place('waveSlot'), 0], [place('simd'), 8], [place('computeUnit'), 10], [place('shaderEngine'), 18]),
  SH_MEM_BASES: () => int(Aperture.shared | (Aperture.private >>> 16)),
  SHADER_CYCLES: (step) => readClock(step).low.field(0, 20),
  SHADER_CYCLES_LO: (step) => readClock(step).low,
  SHADER_CYCLES_HI: (step) => readClock(step).high,
};

const StatusFlag = { valid: 1 << 16, wave64: 1 << 29 } as const;

export function defineHardwareRegisters(define: Define): void {
  define('s_getreg_b32', getRegister);
  define('s_setreg_b32 s_setreg_imm32_b32', setRegister);
}

function registerName(step: Step, id: number): string {
  return hardwareRegisterName(id, step.context.target)?.replace(/^HW_REG_(WAVE_)?/, '') ?? `hwreg(${id})`;
}

function getRegister(step: Step): void {
  const { id, offset, size } = decodeHardwareRegister(step.simm);
  const name = registerName(step, id);
  const register = DERIVED_REGISTERS[name]?.(step) ?? scalarRegister(Scalar.hardwareRegister0 + id);
  step.write(b32, register.shownAs(name).field(offset, Math.min(size, 32 - offset)));
}

function setRegister(step: Step): void {
  const { id, offset, size } = decodeHardwareRegister(step.simm);
  const [name, width, value] = [registerName(step, id), Math.min(size, 32 - offset), step.read('src0', b32)];
  // A derived register doesn't read this store back, which is how it ignores writes.
  const index = Scalar.hardwareRegister0 + id;
  step.setState(index, scalarRegister(index).withField(offset, width, value));
  if (name === 'MODE') setModeField(step, offset, width, value);
  else step.show(apply('[]', name, offset + width - 1, offset), value);
}

function status(step: Step): Int {
  const isGfx12 = step.context.target.generation === 'gfx12';
  const constant = isGfx12 && step.context.waveSize === 64 ? StatusFlag.valid | StatusFlag.wave64 : StatusFlag.valid;
  const scc = isGfx12 ? int(0) : intOf(step.scc);
  const flags = fields([scc, 0], [intOf(step.exec.eq(0)), 9], [intOf(step.vcc.eq(0)), 10]);
  // Code reads other fields of STATUS without ever having set these.
  step.usage.implicitReads.clear();
  return flags.or(constant);
}

function fields(...parts: [value: Int, low: number][]): Int {
  return parts.map(([value, low]) => value.shl(low)).reduce((a, b) => a.or(b));
}
