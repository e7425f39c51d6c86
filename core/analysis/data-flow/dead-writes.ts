/** Arithmetic whose results nothing reads, and conditions that are lost before their use. */
import { Scalar } from '../../isa/registers';
import {
  type Block,
  type FlowGraph,
  iterateUntilStable,
  leavesRoutine,
  oncePerGraph,
  runsOffEnd,
} from '../flow/flow-graph';
import type { Footprint } from '../flow/footprint';
import { type BlockRegisters, registersByBlock } from '../registers/block-registers';
import { nameOfRegisters } from '../registers/names';
import {
  ALL_REGISTERS,
  EXEC_SLOTS,
  FIRST_SCALAR_SLOT,
  NO_REGISTERS,
  type RegisterSet,
  type Slot,
  VECTOR_REGISTERS,
} from '../registers/register-set';
import type { Finding } from '../report';

const SCC = FIRST_SCALAR_SLOT + Scalar.scc;

const LAST_SGPR = FIRST_SCALAR_SLOT + Scalar.flatScratchLo - 1;
const VCC_LOW = FIRST_SCALAR_SLOT + Scalar.vccLo;

const ARITHMETIC_FORMAT = /^(VOP|SOP[12CK])/;
const HAS_SIDE_EFFECT = /^s_(sendmsg|barrier|get_barrier|alloc)/;
const SETS_ONLY_CARRY = /^s_(add|sub)(_co)?_u32/;
const TAKES_CARRY = /^s_(addc|subb|add_co_ci|sub_co_ci)_u32/;
const GIVES_CARRY = /^s_(add|sub|cmp|bitcmp|lshl\d_add)/;

export const deadWritesOf = oncePerGraph((graph): readonly Finding[] => {
  // In index mode, any operand may mean any register.
  if (graph.instructions.some((instruction) => instruction?.mnemonic === 's_set_gpr_idx_on')) return [];
  const liveAfter = livenessOf(graph);
  return graph.blocks.flatMap((block) => findInBlock(graph, block, liveAfter(block)).reverse());
});

/** Lanes that are inactive keep a vector register's value, so here only scalar writes end a value. */
function livenessOf(graph: FlowGraph): (block: Block) => RegisterSet {
  const facts = registersByBlock(graph).map(summarize);
  const liveAfter = (block: Block): RegisterSet => {
    if (leavesRoutine(graph, block) || runsOffEnd(graph, block)) return ALL_REGISTERS.copy();
    const live = NO_REGISTERS.copy();
    for (const { id } of block.successors) live.addAll(facts[id]?.live ?? ALL_REGISTERS);
    return live;
  };
  iterateUntilStable(graph.order.toReversed(), (block) => {
    const own = facts[block.id];
    return own !== undefined && own.live.addAll(liveAfter(block).deleteAll(own.ended));
  });
  return liveAfter;
}

function summarize({ read, needed, replaced, isOpaque }: BlockRegisters): { live: RegisterSet; ended: RegisterSet } {
  const live = read.copy().keepOnly(VECTOR_REGISTERS);
  live.addAll(isOpaque ? ALL_REGISTERS : needed);
  return { live, ended: replaced.copy().deleteAll(VECTOR_REGISTERS) };
}

/** Goes backwards, and changes `live`. */
function findInBlock(graph: FlowGraph, block: Block, live: RegisterSet): Finding[] {
  const found: Finding[] = [];
  // Vector registers that are written again under the same EXEC before they are read.
  let overwritten = NO_REGISTERS.copy();
  let usedSccWrite: number | undefined;
  const isDead = (slot: Slot): boolean => isOrdinary(slot) && (!live.has(slot) || overwritten.has(slot));
  for (let index = block.end - 1; index >= block.first; index--) {
    const footprint = graph.footprints[index];
    if (footprint === undefined || footprint.isOpaque) {
      live.addAll(ALL_REGISTERS);
      overwritten = NO_REGISTERS.copy();
      continue;
    }
    const { reads, writes } = footprint;
    const writesScc = writes.includes(SCC);
    const lost = writesScc && !live.has(SCC) ? lostCondition(graph, index, usedSccWrite) : undefined;
    const finding = lost ?? (writes.length > 0 && writes.every(isDead) ? deadWrite(graph, index) : undefined);
    if (finding !== undefined) found.push(finding);
    if (writesScc) usedSccWrite = live.has(SCC) ? index : undefined;

    if (changesExec(footprint)) overwritten = NO_REGISTERS.copy();
    for (const slot of writes) {
      if (footprint.partialWrites.includes(slot)) continue;
      if (slot >= FIRST_SCALAR_SLOT) live.delete(slot);
      else overwritten.add(slot);
    }
    for (const slot of reads) {
      live.add(slot);
      overwritten.delete(slot);
    }
  }
  return found;
}

function deadWrite(graph: FlowGraph, index: number): Finding | undefined {
  const instruction = graph.instructions[index];
  const footprint = graph.footprints[index];
  if (instruction === undefined || footprint?.flow !== 'next') return undefined;
  if (!ARITHMETIC_FORMAT.test(instruction.format) || HAS_SIDE_EFFECT.test(instruction.mnemonic)) return undefined;
  const { reads, writes } = footprint.accesses;
  // Such a move is there to end a hazard.
  const [source, destination] = [reads[0], writes[0]];
  if (destination === undefined || (instruction.mnemonic === 'v_mov_b32' && source?.index === destination.index))
    return undefined;
  const message = `nothing reads what ${instruction.mnemonic} writes to ${nameOfRegisters(destination, graph.machine)}`;
  return { index, severity: 'hint', code: 'style/dead-write', message, faded: true };
}

/** Instruction `index` is there for its SCC, but `overwriter` replaces that with a by-product, which is used. */
function lostCondition(graph: FlowGraph, index: number, overwriter: number | undefined): Finding | undefined {
  if (overwriter === undefined) return undefined;
  const [setter = '', clobberer = ''] = [index, overwriter].map((at) => graph.instructions[at]?.mnemonic);
  const isComparison =
    graph.footprints[index]?.writes.length === 1 && graph.footprints[overwriter]?.writes.length !== 1;
  const losesCarry =
    SETS_ONLY_CARRY.test(setter) && !GIVES_CARRY.test(clobberer) && isCompletedAfter(graph, index, overwriter);
  if (!isComparison && !losesCarry) return undefined;
  return {
    index,
    severity: 'hint',
    code: 'style/scc-overwritten',
    message: `${clobberer} overwrites the ${losesCarry ? 'carry' : 'SCC'} of ${setter} before anything uses it`,
    cause: { index: overwriter, message: `${clobberer} also writes SCC` },
  };
}

/** Whether the SCC of `overwriter` goes into the upper half of the pair that instruction `low` starts. */
function isCompletedAfter({ footprints, instructions }: FlowGraph, low: number, overwriter: number): boolean {
  let high = overwriter + 1;
  while (footprints[high]?.flow === 'next' && !footprints[high]?.reads.includes(SCC)) high++;
  const isUpperHalf = footprints[high]?.writes[0] === (footprints[low]?.writes[0] ?? 0) + 1;
  return isUpperHalf && TAKES_CARRY.test(instructions[high]?.mnemonic ?? '');
}

function changesExec({ writes }: Footprint): boolean {
  return EXEC_SLOTS.some((slot) => writes.includes(slot));
}

/** Hardware itself may read the others: EXEC, M0, MODE, the trap registers. */
function isOrdinary(slot: Slot): boolean {
  return slot <= LAST_SGPR || slot === VCC_LOW || slot === VCC_LOW + 1 || slot === SCC;
}
