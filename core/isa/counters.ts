/** The counters with which a wave keeps track of its memory operations, and the instructions that wait on them. */
import { memoize } from '../support/memoize';
import { type Instruction, type OperandRole, operandWithRole } from './instruction';
import { accessesOf } from './semantics/accesses';
import { decodeWaitCounts, maximumWaitCounts } from './symbolic/wait-counts';
import type { Generation, Machine, Target } from './target';

/** What an operation is. Those of one queue complete in the order of their issue, except in `scalar`. */
export type Queue =
  | 'vectorLoad'
  | 'vectorStore'
  | 'sample'
  | 'bvh'
  | 'lds'
  | 'gds'
  | 'scalar'
  /** These four hold their sources until they have been read. */
  | 'gdsData'
  | 'pixelExport'
  | 'positionExport'
  | 'otherExport'
  | 'parameterLoad';

export type Counter =
  'vmcnt' | 'vscnt' | 'lgkmcnt' | 'expcnt' | 'loadcnt' | 'storecnt' | 'samplecnt' | 'bvhcnt' | 'dscnt' | 'kmcnt';

/** For each counter that an instruction waits on, how many operations may remain. */
export type WaitLimits = Partial<Record<Counter, number>>;

const ON_EXPCNT = {
  gdsData: 'expcnt',
  pixelExport: 'expcnt',
  positionExport: 'expcnt',
  otherExport: 'expcnt',
  parameterLoad: 'expcnt',
} as const;

const BEFORE_GFX12 = {
  ...ON_EXPCNT,
  vectorLoad: 'vmcnt',
  sample: 'vmcnt',
  bvh: 'vmcnt',
  lds: 'lgkmcnt',
  gds: 'lgkmcnt',
  scalar: 'lgkmcnt',
} as const;

const COUNTERS: Record<Generation, Record<Queue, Counter>> = {
  gfx9: { ...BEFORE_GFX12, vectorStore: 'vmcnt' },
  gfx10: { ...BEFORE_GFX12, vectorStore: 'vscnt' },
  gfx11: { ...BEFORE_GFX12, vectorStore: 'vscnt' },
  gfx12: {
    ...ON_EXPCNT,
    vectorLoad: 'loadcnt',
    vectorStore: 'storecnt',
    sample: 'samplecnt',
    bvh: 'bvhcnt',
    lds: 'dscnt',
    gds: 'dscnt',
    scalar: 'kmcnt',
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

/** Export targets are numbered: colours, depth and null first, then the positions. */
const POSITION_TARGETS = { first: 12, last: 16 };

/** These answer through the counter of scalar loads. */
const MESSAGE = /^s_(sendmsg|barrier_signal_isfirst|get_barrier_state)/;

export const countersOf = memoize((target: Target): readonly Counter[] => [
  ...new Set(Object.values(COUNTERS[target.generation])),
]);

export function counterOf(queue: Queue, target: Target): Counter {
  return COUNTERS[target.generation][queue];
}

/** A wave stalls rather than count higher, and a wait for this many is no wait. */
export function maximumCount(counter: Counter, target: Target): number {
  const isPacked = counter === 'vmcnt' || counter === 'lgkmcnt' || counter === 'expcnt';
  return isPacked ? maximumWaitCounts(target)[counter] : MAXIMUM_COUNTS[counter];
}

/** The queues that an instruction joins. A flat access joins two, since its address decides where it goes. */
export function queuesOf(instruction: Instruction, machine: Machine): Queue[] {
  const { mnemonic, format } = instruction;
  if (format === 'SMEM' || MESSAGE.test(mnemonic)) return ['scalar'];
  if (format === 'DS' || format === 'VDS') return instruction.modifiers.gds ? ['gds', 'gdsData'] : ['lds'];
  if (format === 'LDSDIR' || format === 'VDSDIR') return ['parameterLoad'];
  if (format === 'EXP' || format === 'VEXPORT') return [exportQueueOf(instruction)];
  if (!/^(buffer|tbuffer|global|flat|scratch|image)_/.test(mnemonic) || /^buffer_gl\d_inv/.test(mnemonic)) return [];
  const vector = vectorQueueOf(instruction, machine);
  return mnemonic.startsWith('flat_') ? [vector, 'lds'] : [vector];
}

/** Undefined for an instruction that waits for no counter. */
export function waitLimitsOf(instruction: Instruction, target: Target): WaitLimits | undefined {
  const { mnemonic } = instruction;
  if (instruction.format === 'VINTERP') return { expcnt: instruction.modifiers.wait_exp ?? 0 };
  if (!mnemonic.startsWith('s_wait')) return undefined;
  const operand = immediateOf(instruction, 'simm');
  const counters = countersOf(target);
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

/** Whether `younger` is sure to write its registers after `older`, which shares a queue with it and is in flight. */
export function writesInOrder(older: Instruction, younger: Instruction, queue: Queue, target: Target): boolean {
  if (queue === 'lds' || queue === 'gds' || queue === 'parameterLoad') return true;
  // On gfx12 only the counter keeps the order, and the data may land in any.
  return queue !== 'scalar' && target.generation !== 'gfx12' && imageQueueOf(older) === imageQueueOf(younger);
}

/** On gfx9, a flat access that goes to LDS may overtake other operations on either of its counters. */
export function keepsFlatInOrder(target: Target): boolean {
  return target.generation !== 'gfx9';
}

function immediateOf(instruction: Instruction, role: OperandRole): number {
  const value = operandWithRole(instruction, role)?.value;
  return value?.kind === 'immediate' ? value.value : 0;
}

function exportQueueOf(instruction: Instruction): Queue {
  const exportTarget = immediateOf(instruction, 'exportTarget');
  if (exportTarget < POSITION_TARGETS.first) return 'pixelExport';
  return exportTarget <= POSITION_TARGETS.last ? 'positionExport' : 'otherExport';
}

function imageQueueOf({ mnemonic }: Instruction): Queue | undefined {
  if (mnemonic.startsWith('image_bvh')) return 'bvh';
  return /^image_(sample|gather|get_lod|msaa_load)/.test(mnemonic) ? 'sample' : undefined;
}

function vectorQueueOf(instruction: Instruction, machine: Machine): Queue {
  const { mnemonic } = instruction;
  const { generation } = machine.target;
  // gfx9 counts all vector memory operations in order, and gfx10 and gfx11 all that return data.
  if (generation === 'gfx9') return 'vectorLoad';
  const imageQueue = generation === 'gfx12' ? imageQueueOf(instruction) : undefined;
  if (imageQueue !== undefined) return imageQueue;
  const returnsData = accessesOf(instruction, machine).writes.length > 0;
  return returnsData || /_load_|^global_inv/.test(mnemonic) ? 'vectorLoad' : 'vectorStore';
}
