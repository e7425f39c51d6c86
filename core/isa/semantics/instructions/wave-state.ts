/** Modes, clocks and the wave's place on the device. */
import { Scalar } from '../../registers';
import type { Define } from '../definition';
import { scalarRegister } from '../operands/frame';
import type { Step } from '../step';
import { b32, b64, u32 } from '../values/data-types';
import { type Int, int, intOf, pair } from '../values/int';
import { ModeField } from '../values/mode';
import { apply } from '../values/value';

/** How far the clock moves with each reading. */
const CYCLES_PER_READING = 64;
const CYCLES_PER_SLEEP_UNIT = 64;
/** The plain store of MODE's `hwreg` id. It holds MODE.CSP, so that a fork needs no new translation of the code. */
const MODE_STORE = Scalar.hardwareRegister0 + 1;
const Message = { getRealTime: 0x83, getShaderEngine: 0x87 } as const;

export function defineWaveState(define: Define): void {
  define('s_round_mode', (step) => setModeField(step, ModeField.rounding, 4, int(step.simm & 15)));
  define('s_denorm_mode', (step) => setModeField(step, ModeField.denormals, 4, int(step.simm & 15)));
  define('s_setvskip', (step) => {
    setModeField(step, ModeField.skipVectors, 1, intOf(step.read('src0', b32).bit(step.read('src1', u32))));
  });
  defineIndexMode(define);

  define('s_memtime s_memrealtime', (step) => step.write(b64, readClock(step)));
  define('s_sleep', (step) => sleep(step, int(step.simm & 0x7f)));
  define('s_sleep_var', (step) => sleep(step, step.read('src0', u32).field(0, 7)));
  define('s_sendmsg_rtn_b32', (step) => step.write(b32, messageReply(step).low));
  define('s_sendmsg_rtn_b64', (step) => step.write(b64, messageReply(step).wide));
  define('s_get_waveid_in_workgroup', (step) => step.write(u32, place('waveInGroup')));
  // Every wave has all 256 VGPRs here, so any request that could succeed does.
  define('s_alloc_vgpr', (step) => step.setScc(step.read('src0', u32).field(0, 9).le(256)));
}

export function mode(step: Step): Int {
  return step.state(Scalar.mode, 'MODE');
}

export function setModeField(step: Step, low: number, width: number, value: Int): void {
  step.setState(Scalar.mode, mode(step).withField(low, width, value));
  step.show(apply('[]', 'MODE', low + width - 1, low), value);
}

export function branchStackDepth(): Int {
  return scalarRegister(MODE_STORE).field(ModeField.branchStackPointer, 3).shownAs('MODE.CSP');
}

export function setBranchStackDepth(step: Step, depth: Int): void {
  step.setState(MODE_STORE, scalarRegister(MODE_STORE).withField(ModeField.branchStackPointer, 3, depth));
}

/** gfx9 adds M0[7:0] to the VGPR numbers of the operands that M0[15:12] choose. */
function defineIndexMode(define: Define): void {
  const withIndex = (step: Step, m0: Int): Int => m0.withField(0, 8, step.read('src0', u32));
  const withOperands = (step: Step, m0: Int): Int => m0.withField(12, 4, int(step.simm));
  define('s_set_gpr_idx_idx', (step) => step.setState(Scalar.m0, withIndex(step, step.m0), 'M0'));
  define('s_set_gpr_idx_mode', (step) => step.setState(Scalar.m0, withOperands(step, step.m0), 'M0'));
  define('s_set_gpr_idx_off', (step) => setModeField(step, ModeField.gprIndexing, 1, int(0)));
  define('s_set_gpr_idx_on', (step) => {
    step.setState(Scalar.m0, withOperands(step, withIndex(step, step.m0)), 'M0');
    // Compilers switch the mode on without ever setting the rest of M0.
    step.usage.implicitReads.delete(Scalar.m0);
    setModeField(step, ModeField.gprIndexing, 1, int(1));
  });
}

export function place(name: 'shaderEngine' | 'computeUnit' | 'simd' | 'waveSlot' | 'waveInGroup'): Int {
  return scalarRegister(Scalar[name]).shownAs(name);
}

/** Time passes only when a wave looks at the clock or sleeps, which keeps runs repeatable. */
function advanceClock(step: Step, cycles: Int): Int {
  const now = pair(scalarRegister(Scalar.clockLo), scalarRegister(Scalar.clockHi)).add(cycles.wide);
  step.setState(Scalar.clockLo, now);
  return now.shownAs('clock');
}

export function readClock(step: Step): Int {
  return advanceClock(step, int(CYCLES_PER_READING));
}

function sleep(step: Step, units: Int): void {
  const cycles = units.mul(CYCLES_PER_SLEEP_UNIT);
  advanceClock(step, cycles);
  step.effects.push({ kind: 'sleep' });
  step.say(apply('sleepCycles', cycles));
}

/** There is no queue and no trap handler, so questions about those get 0. */
function messageReply(step: Step): Int {
  const message = step.simm & 0xff;
  if (message === Message.getRealTime) return readClock(step);
  return message === Message.getShaderEngine ? place('shaderEngine') : int(0);
}
