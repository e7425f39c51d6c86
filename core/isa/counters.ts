/** The counters with which a wave keeps track of its memory operations, and the instructions that wait on them. */
import { type Instruction, operandWithRole } from './instruction';
import { accessesOf } from './semantics/accesses';
import { decodeWaitCounts, maximumWaitCounts } from './symbolic/wait-counts';
import type { Generation, Machine, Target } from './target';

/** What an operation is. Those of one queue complete in the order of their issue, except in `scalar`. */
export type Queue = 'vectorLoad' | 'vectorStore' | 'sample' | 'bvh' | 'lds' | 'scalar' | 'export';

export type Counter =
  'vmcnt' | 'vscnt' | 'lgkmcnt' | 'expcnt' | 'loadcnt' | 'storecnt' | 'samplecnt' | 'bvhcnt' | 'dscnt' | 'kmcnt';

/** For each counter that an instruction waits on, how many operations may remain. */
export type WaitLimits = Partial<Record<Counter, number>>;

const BEFORE_GFX12 = {
  vectorLoad: 'vmcnt',
  sample: 'vmcnt',
  bvh: 'vmcnt',
  lds: 'lgkmcnt',
  scalar: 'lgkmcnt',
  export: 'expcnt',
} as const;

const COUNTERS: Record<Generation, Record<Queue, Counter>> = {
  gfx9: { ...BEFORE_GFX12, vectorStore: 'vmcnt' },
  gfx10: { ...BEFORE_GFX12, vectorStore: 'vscnt' },
  gfx11: { ...BEFORE_GFX12, vectorStore: 'vscnt' },
  gfx12: {
    vectorLoad: 'loadcnt',
    vectorStore: 'storecnt',
    sample: 'samplecnt',
    bvh: 'bvhcnt',
    lds: 'dscnt',
    scalar: 'kmcnt',
    export: 'expcnt',
  },
};

const MAXIMUM_COUNTS: Record<Exclude<Counter, 'vmcnt' | 'lgkmcnt' | 'expcnt'>, number> = {
  vscnt: 63,
  loadcnt: 63,
  storecnt: 63,
  samplecnt: 63,
  bvhcnt: 7,
  dscnt: 63,
  kmcnt: 31,
};

export function counterOf(queue: Queue, target: Target): Counter {
  return COUNTERS[target.generation][queue];
}

/** A wave stalls rather than count higher, and a wait for this many is no wait. */
export function maximumCount(counter: Counter, target: Target): number {
  return { ...MAXIMUM_COUNTS, ...maximumWaitCounts(target) }[counter];
}

/** The queues that an instruction joins. A flat access joins two, since its address decides where it goes. */
export function queuesOf(instruction: Instruction, machine: Machine): Queue[] {
  const { mnemonic, format } = instruction;
  if (format === 'SMEM' || mnemonic.startsWith('s_sendmsg')) return ['scalar'];
  if (format === 'DS' || format === 'VDS') return ['lds'];
  if (/^(V?EXP|LDSDIR|VDSDIR)/.test(format)) return ['export'];
  if (!/^(buffer|tbuffer|global|flat|scratch|image)_/.test(mnemonic) || /^buffer_gl\d_inv/.test(mnemonic)) return [];
  const vector = vectorQueueOf(instruction, machine);
  return mnemonic.startsWith('flat_') ? [vector, 'lds'] : [vector];
}

/** Undefined for an instruction that is no wait. */
export function waitLimitsOf(instruction: Instruction, target: Target): WaitLimits | undefined {
  const { mnemonic } = instruction;
  if (!mnemonic.startsWith('s_wait')) return undefined;
  const value = operandWithRole(instruction, 'simm')?.value;
  const operand = value?.kind === 'immediate' ? value.value : 0;
  const counters = Object.values(COUNTERS[target.generation]);
  // gfx12 keeps the old instruction, but only as a wait for everything.
  if (mnemonic === 's_wait_idle' || (mnemonic === 's_waitcnt' && !counters.includes('vmcnt'))) {
    return Object.fromEntries(counters.map((counter) => [counter, 0]));
  }
  if (mnemonic === 's_waitcnt') return decodeWaitCounts(operand, target);
  const [first, second] = mnemonic.split('_').flatMap((word) => counters.find((counter) => counter === word) ?? []);
  if (first === undefined) return undefined;
  if (second === undefined) return { [first]: operand & maximumCount(first, target) };
  return { [first]: (operand >> 8) & maximumCount(first, target), [second]: operand & maximumCount(second, target) };
}

function vectorQueueOf(instruction: Instruction, machine: Machine): Queue {
  const { mnemonic } = instruction;
  // gfx9 returns all vector memory operations in order.
  if (machine.target.generation === 'gfx9') return 'vectorLoad';
  if (mnemonic.startsWith('image_bvh')) return 'bvh';
  if (/^image_(sample|gather|get_lod|msaa_load)/.test(mnemonic)) return 'sample';
  const returnsData = accessesOf(instruction, machine).writes.length > 0;
  return returnsData || /_load_|^global_inv/.test(mnemonic) ? 'vectorLoad' : 'vectorStore';
}
