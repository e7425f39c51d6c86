/** Scalar ALU and program control, named without their `s_`. */
import { BITWISE_NAMES, BITWISE_OPERATIONS, RELATIONS, summarizeArithmetic } from './arithmetic';
import { extend, type Rules, summarizer } from './rules';

const SETS_NONZERO = '; SCC says whether the result is non-zero';

const carryOrOverflow = (type: string): string => (type === 'u32' ? 'the carry out' : 'the signed overflow');
const borrowOrOverflow = (type: string): string => (type === 'u32' ? 'the borrow' : 'the signed overflow');
const half = (letter: string): string => (letter === 'h' ? 'high' : 'low');

function summarizeExecUpdate(operation: string, kind: string): string | undefined {
  const formula = BITWISE_OPERATIONS[operation]?.replace('a', 'source').replace('b', 'EXEC');
  const copied = kind === 'save' ? 'old' : 'new';
  return formula && `Sets EXEC to ${formula} and copies the ${copied} EXEC out; SCC says whether any lane is active`;
}

function relationOf(name: string, type: string): string | undefined {
  return name === 'lg' && !type.startsWith('f') ? RELATIONS.ne : RELATIONS[name];
}

const ALU: Rules = {
  'add(?:_co)?_(?=[iu]32)<t>': (type) => `Adds two <t>s; SCC gets ${carryOrOverflow(type)}`,
  'sub(?:_co)?_(?=[iu]32)<t>': (type) => `Subtracts the second <t> from the first; SCC gets ${borrowOrOverflow(type)}`,
  '(?:addc|add_co_ci)_u32': 'Adds two unsigned 32-bit integers and the carry in SCC; SCC gets the carry out',
  '(?:subb|sub_co_ci)_u32': 'Subtracts the second source and the borrow in SCC from the first; SCC gets the borrow',
  'addk(?:_co)?_i32': 'Adds a signed 16-bit constant to a register; SCC gets the signed overflow',
  mulk_i32: 'Multiplies a register by a signed 16-bit constant',
  movk_i32: 'Sets a register to a sign-extended 16-bit constant',
  cmovk_i32: 'Sets a register to a sign-extended 16-bit constant if SCC is set',
  'cmov_<t>': 'Copies a <t> if SCC is set',
  'cselect_<t>': 'Picks the first <t> if SCC is set, else the second',
  abs_i32: `Takes the absolute value of a signed 32-bit integer${SETS_NONZERO}`,
  absdiff_i32: `Takes the absolute difference of two signed 32-bit integers${SETS_NONZERO}`,
  'lshl_<t>': `Shifts a <t> left${SETS_NONZERO}`,
  'lshr_<t>': `Shifts a <t> right, filling with zeros${SETS_NONZERO}`,
  'ashr_<t>': `Shifts a <t> right, filling with its sign${SETS_NONZERO}`,
  'lshl(\\d)_add_u32': 'Computes (a << $1) + b; SCC says whether it overflowed 32 bits',
  'bfe_<t>': `Extracts a bit field as a <t>, by the offset in b's low half and the width in its high${SETS_NONZERO}`,
  'bcnt([01])_i32_<t>': `Counts the bits of a <t> that are $1${SETS_NONZERO}`,
  'ff0_i32_<t>': 'Finds the lowest zero bit of a <t>, or gives -1 if there is none',
  'bitcmp([01])_<t>': 'Sets SCC if the chosen bit of a <t> is $1',
  'bitset([01])_<t>': 'Sets the chosen bit of a <t> to $1 and keeps the others',
  bitreplicate_b64_b32: 'Doubles each bit of a 32-bit value, giving 64 bits',
  'sext_i32_<t>': 'Sign-extends a <t> to 32 bits',
  'pack_([lh])([lh])_b32_b16': (first, second) =>
    `Packs the first source's ${half(first)} half into the low 16 bits and the second's ${half(second)} half above`,
  'quadmask_<t>': `Reduces each group of four bits of a <t> to one bit, set if any was${SETS_NONZERO}`,
  'wqm_<t>': `Fills each group of four bits of a <t> in which any is set (whole quad mode)${SETS_NONZERO}`,
  cvt_hi_f32_f16: 'Converts the 16-bit float in the high half of the source to a 32-bit float',
  [`(${BITWISE_NAMES})_(save|wr)exec_b\\d+`]: summarizeExecUpdate,
  'cmp_([a-z]+)_<t>': (name, type) => `Compares two <t>s and puts the result in SCC: ${relationOf(name, type)}`,
  'cmpk_([a-z]+)_<t>': (name, type) =>
    `Compares a <t> with a 16-bit constant and puts the result in SCC: ${relationOf(name, type)}`,
  'movrels_<t>': 'Copies a <t> from the SGPR that lies M0 places after the source',
  'movreld_<t>': 'Copies a <t> to the SGPR that lies M0 places after the destination',
  movrelsd_2_b32: 'Copies between SGPRs, with M0[9:0] added to the source number and M0[25:16] to the destination',
  '((?:min|max)_[iu]32)': (name) => extend(summarizeArithmetic(name), '; SCC says whether that was the first'),
  [`((?:not|${BITWISE_NAMES})_b\\d+)`]: (name) => extend(summarizeArithmetic(name), SETS_NONZERO),
};

const CONTROL: Rules = {
  branch: 'Jumps to a label',
  cbranch_scc0: 'Jumps if SCC is clear',
  cbranch_scc1: 'Jumps if SCC is set',
  cbranch_vccz: 'Jumps if no bit of VCC is set',
  cbranch_vccnz: 'Jumps if any bit of VCC is set',
  cbranch_execz: 'Jumps if no lane is active',
  cbranch_execnz: 'Jumps if any lane is active',
  cbranch_cdbgsys: "Jumps if the system's debug flag is set",
  cbranch_cdbguser: "Jumps if the user's debug flag is set",
  'cbranch_cdbgsys_(and|or)_user': "Jumps if the system's $1 the user's debug flag is set",
  'cbranch_[gi]_fork': 'Splits the active lanes by a mask, runs one side, and pushes the other on the branch stack',
  cbranch_join: 'Ends one side of a fork: resumes the side that is on the branch stack, if there is one',
  call_b64: 'Calls a label and saves the return address',
  getpc_b64: 'Gives the address of the next instruction',
  setpc_b64: 'Jumps to the address in a register pair; this is how functions return',
  swappc_b64: 'Calls the address in a register pair and saves the return address',
  'rfe(?:_restore)?_b64': 'Returns from the trap handler to the address in a register pair',
  subvector_loop_begin: 'Starts a loop that runs once for each 32-lane half of a wave64',
  subvector_loop_end: 'Ends a subvector loop, going back for the second half of the wave if it is still to run',
  endpgm: 'Ends the wave',
  endpgm_saved: 'Ends a wave whose state the context-switch handler has saved',
  endpgm_ordered_ps_done: "Leaves the pixel shader's ordered section and ends the wave",
  code_end: 'Marks the end of the code, as padding; running it is an illegal instruction',
  trap: 'Enters the trap handler with an id',
  sethalt: 'Halts the wave, or lets it run again',
  setkill: "Kills the wave if the constant's lowest bit is set",
  nop: 'Does nothing for one wait state more than its operand says',
  sleep: 'Pauses the wave for about 64 clocks times the constant',
  sleep_var: 'Pauses the wave for about 64 clocks times the value of the operand',
  wakeup: "Wakes the workgroup's other waves from s_sleep",
  setprio: "Sets the wave's scheduling priority, from 0 (lowest) to 3",
  clause: 'Keeps other waves from interleaving with the following run of instructions of one kind',
  delay_alu: 'Tells the scheduler which earlier ALU results the next instructions need; it affects only speed',
  '(?:inst_prefetch|set_inst_prefetch_distance)': 'Sets how many cache lines of instructions are fetched ahead',
  version: 'Records which instruction set the code is for; it does nothing',
  alloc_vgpr: 'Asks for a new number of VGPRs in dynamic VGPR mode; SCC says whether the wave got them',
  icache_inv: 'Invalidates the instruction cache',
};

const WAITS: Rules = {
  waitcnt: 'Waits until no more than the given numbers of memory operations are still in flight',
  waitcnt_vmcnt: 'Waits until at most the given number of vector memory loads are in flight',
  waitcnt_lgkmcnt: 'Waits until at most the given number of LDS, GDS, scalar and message operations are in flight',
  '(?:waitcnt_vscnt|wait_storecnt)': 'Waits until at most the given number of vector memory stores are in flight',
  'wait(?:cnt)?_expcnt': 'Waits until at most the given number of exports and parameter loads are in flight',
  wait_loadcnt: 'Waits until at most the given number of vector memory loads are in flight',
  wait_dscnt: 'Waits until at most the given number of LDS operations are in flight',
  wait_kmcnt: 'Waits until at most the given number of scalar memory and message operations are in flight',
  wait_samplecnt: 'Waits until at most the given number of image samples and gathers are in flight',
  wait_bvhcnt: 'Waits until at most the given number of ray intersections are in flight',
  'wait_(load|store)cnt_dscnt': 'Waits on two counters: vector memory $1s in bits 13:8, LDS operations in bits 5:0',
  '(?:waitcnt_depctr|wait_alu)': 'Waits for earlier instructions to finish reading or writing their registers',
  wait_idle: 'Waits until everything that the wave has issued is finished',
  wait_event: 'Waits for an event, such as being allowed to export',
  barrier: 'Waits until every wave of the workgroup has reached a barrier; it does not wait for memory',
  barrier_signal: 'Announces that this wave has reached a barrier, without waiting',
  barrier_signal_isfirst: 'Announces that this wave has reached a barrier; SCC says whether it was the first',
  barrier_wait: 'Waits until all waves have signalled the barrier',
  barrier_init: 'Sets how many waves a named barrier waits for',
  barrier_join: 'Makes the wave a member of a named barrier',
  barrier_leave: 'Takes the wave out of the named barrier that it joined',
  get_barrier_state: "Reads a barrier's member and signal counts",
};

const STATE: Rules = {
  getreg_b32: 'Reads a bit field of a hardware register',
  setreg_b32: 'Writes an SGPR to a bit field of a hardware register',
  setreg_imm32_b32: 'Writes a literal to a bit field of a hardware register',
  round_mode: 'Sets the floating-point rounding modes',
  denorm_mode: 'Sets whether denormal floats are flushed to zero',
  setvskip: 'Starts or stops skipping all vector instructions, by the chosen bit of the source',
  set_gpr_idx_on: 'Starts adding an index to the VGPR numbers of the chosen operands',
  set_gpr_idx_off: 'Stops adding an index to VGPR numbers',
  set_gpr_idx_idx: 'Changes the index that is added to VGPR numbers',
  set_gpr_idx_mode: 'Changes which operands have the index added to their VGPR numbers',
  sendmsg: 'Sends a message to the hardware outside the shader, such as an interrupt or a release of VGPRs',
  sendmsghalt: 'Sends a message and halts the wave',
  'sendmsg_rtn_<t>': 'Sends a message and receives a <t> in reply, such as the real-time clock',
  memtime: 'Reads the 64-bit shader clock',
  memrealtime: 'Reads the 64-bit real-time clock, whose rate is constant',
  get_waveid_in_workgroup: "Reads the wave's number within its workgroup",
  incperflevel: 'Raises a performance counter level by one',
  decperflevel: 'Lowers a performance counter level by one',
  ttracedata: 'Writes M0 to the thread trace',
  ttracedata_imm: 'Writes a constant to the thread trace',
};

export const summarizeScalar = summarizer({ ...ALU, ...CONTROL, ...WAITS, ...STATE, '(.*)': summarizeArithmetic });
