/** Branches, calls, barriers, traps, and the instructions that only affect timing. */
import { branchDistance } from '../../branch';
import { signExtend } from '../../formats/field';
import { Scalar } from '../../registers';
import type { Define } from '../definition';
import { scalarRegister } from '../operands/frame';
import type { Step } from '../step';
import { b32, b64, u32, u64 } from '../values/data-types';
import { type Int, int, long, pair } from '../values/int';
import { countOnes } from '../values/int-functions';
import { apply, type Bool, bool } from '../values/value';
import { branchStackDepth, setBranchStackDepth } from './wave-state';

/** Waits, hints, and cache control: memory is coherent here, and every access completes at once. */
const WITHOUT_EFFECT = [
  's_nop v_nop ds_nop s_clause s_delay_alu s_version s_setprio s_wakeup v_pipeflush v_clrexcp s_sendmsg',
  's_waitcnt s_waitcnt_depctr s_waitcnt_expcnt s_waitcnt_lgkmcnt s_waitcnt_vmcnt s_waitcnt_vscnt',
  's_wait_alu s_wait_bvhcnt s_wait_dscnt s_wait_event s_wait_expcnt s_wait_idle s_wait_kmcnt s_wait_loadcnt',
  's_wait_loadcnt_dscnt s_wait_samplecnt s_wait_storecnt s_wait_storecnt_dscnt',
  's_incperflevel s_decperflevel s_ttracedata s_ttracedata_imm s_atc_probe s_atc_probe_buffer',
  's_inst_prefetch s_set_inst_prefetch_distance s_prefetch_inst s_prefetch_inst_pc_rel',
  's_prefetch_data s_prefetch_data_pc_rel s_buffer_prefetch_data',
  's_icache_inv s_gl1_inv s_dcache_inv s_dcache_inv_vol s_dcache_wb s_dcache_wb_vol',
  's_dcache_discard s_dcache_discard_x2 global_inv global_wb global_wbinv',
  'buffer_inv buffer_invl2 buffer_gl0_inv buffer_gl1_inv buffer_wbinvl1 buffer_wbinvl1_vol buffer_wbl2',
  // No workgroup of these targets has named barriers.
  's_barrier_init s_barrier_join s_barrier_leave',
].join(' ');

/** With no debugger of its own attached, hardware goes on after this trap. */
const DEBUG_TRAP = 3;
const ABORT_TRAP = 2;
const WORKGROUP_BARRIER = -1;

export function defineControl(define: Define): void {
  define(WITHOUT_EFFECT, () => {});
  defineBranches(define);
  defineForks(define);
  defineSubvectorLoops(define);
  defineBarriers(define);
  defineStops(define);
}

function branchTarget(step: Step): Int {
  return long(step.context.address + BigInt(branchDistance(step.instruction) ?? 0)).shownAs('target');
}

function defineBranches(define: Define): void {
  const branchIf = (names: string, condition: (step: Step) => Bool): void => {
    define(names, (step) => step.jump('conditionalBranch', branchTarget(step), condition(step)));
  };
  define('s_branch', (step) => step.jump('branch', branchTarget(step)));
  branchIf('s_cbranch_scc0', (step) => step.scc.not());
  branchIf('s_cbranch_scc1', (step) => step.scc);
  branchIf('s_cbranch_vccz', (step) => step.vcc.eq(0));
  branchIf('s_cbranch_vccnz', (step) => step.vcc.ne(0));
  branchIf('s_cbranch_execz', (step) => step.exec.eq(0));
  branchIf('s_cbranch_execnz', (step) => step.exec.ne(0));
  branchIf('s_cbranch_cdbgsys s_cbranch_cdbguser s_cbranch_cdbgsys_or_user s_cbranch_cdbgsys_and_user', () =>
    bool(false).shownAs('debugFlag'),
  );
  define('s_getpc_b64', (step) => step.write(b64, step.nextAddress));
  define('s_setpc_b64 s_rfe_b64 s_rfe_restore_b64', (step) => step.jump('indirectJump', step.read('src0', u64)));
  define('s_swappc_b64', (step) => {
    step.write(b64, step.nextAddress);
    step.jump('call', step.read('src0', u64));
  });
  define('s_call_b64', (step) => {
    step.write(b64, step.nextAddress);
    step.jump('call', branchTarget(step));
  });
}

/** gfx9 can keep a stack of paths yet to run in the first SGPRs, a mask and an address for each. */
function defineForks(define: Define): void {
  define('s_cbranch_i_fork', (step) => fork(step, branchTarget(step), 'conditionalBranch'));
  define('s_cbranch_g_fork', (step) => fork(step, step.read('src1', u64), 'indirectJump'));
  define('s_cbranch_join', (step) => {
    const depth = stackDepth(step);
    const hasMore = depth.ne(step.read('src0', u32));
    const top = depth.sub(1).and(7);
    const saved = (word: number): Int => pair(stackWord(top, word), stackWord(top, word + 1));
    setBranchStackDepth(step, hasMore.choose(top, depth));
    step.setState(Scalar.execLo, hasMore.choose(saved(0).shownAs('popped.mask'), step.exec), 'EXEC');
    step.jump('indirectJump', saved(2).shownAs('popped.address'), hasMore);
  });
}

/** The side with fewer lanes runs first. */
function fork(step: Step, target: Int, flow: 'conditionalBranch' | 'indirectJump'): void {
  const mask = step.read('src0', b64);
  const [taken, staying] = [step.exec.and(mask), step.exec.and(mask.not())];
  const diverges = taken.ne(0).and(staying.ne(0));
  const jumps = diverges.choose(countOnes(taken).le(countOnes(staying)), staying.eq(0));
  const depth = stackDepth(step);
  const later = [...jumps.choose(staying, taken).words, ...jumps.choose(step.nextAddress, target).words];
  later.forEach((word, position) => {
    const value = diverges.choose(word, stackWord(depth, position)).primitive;
    step.effects.push({ kind: 'writeScalar', index: depth.mul(4).add(position).primitive, value });
  });
  setBranchStackDepth(step, diverges.choose(depth.add(1), depth));
  step.say(apply('if', diverges, 'push the other side'));
  step.setState(Scalar.execLo, jumps.choose(taken, staying), 'EXEC');
  step.jump(flow, target, jumps);
}

function stackDepth(step: Step): Int {
  step.usage.isIndexed = true;
  return branchStackDepth();
}

function stackWord(depth: Int, position: number): Int {
  return scalarRegister(depth.mul(4).add(position));
}

/** A loop that runs a wave64's body for its low half and then for its high half, keeping the idle half in `sdst`. */
function defineSubvectorLoops(define: Define): void {
  const inputsOf = (step: Step): [low: Int, high: Int, saved: Int] => {
    step.say('low = EXEC_LO; high = EXEC_HI; saved = sdst');
    return [
      step.state(Scalar.execLo, 'low'),
      step.state(Scalar.execHi, 'high'),
      step.read('sdst', b32).shownAs('saved'),
    ];
  };
  define('s_subvector_loop_begin', (step) => {
    const [low, high, saved] = inputsOf(step);
    const isEmpty = low.or(high).eq(0);
    step.write(b32, isEmpty.choose(saved, low.ne(0).choose(high, 0)));
    step.setState(Scalar.execHi, low.eq(0).choose(high, 0), 'EXEC_HI');
    step.jump('conditionalBranch', branchTarget(step), isEmpty);
  });
  define('s_subvector_loop_end', (step) => {
    const [low, high, saved] = inputsOf(step);
    const repeats = high.eq(0).and(saved.ne(0));
    step.write(b32, repeats.choose(low, saved));
    step.setState(Scalar.execLo, high.ne(0).choose(saved, repeats.choose(int(0), low)), 'EXEC_LO');
    step.setState(Scalar.execHi, repeats.choose(saved, high), 'EXEC_HI');
    step.jump('conditionalBranch', branchTarget(step), repeats);
  });
}

function defineBarriers(define: Define): void {
  const signal = (step: Step): void => {
    step.effects.push({ kind: 'signalBarrier' });
    step.say('signalBarrier()');
  };
  const wait = (step: Step): void => {
    step.effects.push({ kind: 'waitBarrier' });
    step.say('waitForOtherWaves()');
  };
  define('s_barrier', (step) => {
    signal(step);
    wait(step);
  });
  define('s_barrier_signal', (step) => {
    if (step.immediate('src0') === WORKGROUP_BARRIER) signal(step);
  });
  define('s_barrier_wait', (step) => {
    if (signExtend(step.simm, 16) === WORKGROUP_BARRIER) wait(step);
  });
  define('s_barrier_signal_isfirst', (step) => {
    if (step.immediate('src0') !== WORKGROUP_BARRIER) return step.setScc(bool(false));
    step.usage.implicitWrites.add(Scalar.scc);
    step.say('SCC = no other wave has signalled yet');
    step.say('signalBarrier()');
    step.runOnHost((wave) => {
      wave.scalars[Scalar.scc] = Number(wave.isFirstAtBarrier());
      wave.signalBarrier();
    });
  });
  define('s_get_barrier_state', (step) => {
    const { value } = step.operand('sdst');
    if (step.immediate('src0') !== WORKGROUP_BARRIER || value.kind !== 'scalar') return step.write(b32, int(0));
    step.say('sdst = (wavesThatSignalled << 16) | (wavesInWorkgroup << 4) | 1');
    step.runOnHost((wave) => {
      const { members, signals } = wave.barrierState();
      wave.scalars[value.index] = (signals << 16) | (members << 4) | 1;
    });
  });
}

function defineStops(define: Define): void {
  const end = (step: Step): void => {
    step.usage.flow = 'end';
    step.effects.push({ kind: 'end' });
    step.say('endWave()');
  };
  const halt = (step: Step): void => step.fault(`${step.instruction.mnemonic} halted the wave, and nothing wakes it`);
  const isSwitchedOn = (step: Step): boolean => (step.simm & 1) === 1;
  define('s_endpgm s_endpgm_saved s_endpgm_ordered_ps_done', end);
  define('s_setkill', (step) => isSwitchedOn(step) && end(step));
  define('s_sethalt', (step) => isSwitchedOn(step) && halt(step));
  define('s_sendmsghalt', halt);
  define('s_trap', (step) => {
    const id = step.simm & 0xff;
    if (id === DEBUG_TRAP) return;
    step.fault(`the kernel trapped: s_trap ${id}${id === ABORT_TRAP ? ' (an abort or a failed assertion)' : ''}`);
  });
  define('s_code_end v_illegal', (step) => {
    step.usage.flow = 'end';
    step.fault(`the wave ran into ${step.instruction.mnemonic}, which is not meant to run; is an s_endpgm missing?`);
  });
}
