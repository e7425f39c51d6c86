/** What holds for a routine as a whole, and decides how much can be said of its counters. */
import type { AssembledFunction } from '../../assembler/assembly';
import type { Instruction } from '../../isa/instruction';
import { type FlowGraph, oncePerGraph } from '../flow/flow-graph';
import { operationAt } from './operation';

export interface Circumstances {
  /** No caller has left anything in flight. */
  readonly startsIdle: boolean;
  /** A jump through a register may lead to any block. */
  readonly hasUnknownJumps: boolean;
  readonly fillsLds: boolean;
  /** All that LDS ever holds comes from this routine's loads into it. */
  readonly startsWithEmptyLds: boolean;
  readonly flatMayReachLds: boolean;
}

const memoryUseOf = oncePerGraph((graph) => {
  const use = { fillsLds: false, writesLds: false, usesLds: false, hasFlat: false };
  for (let index = 0; index < graph.instructions.length; index++) {
    const operation = operationAt(graph, index);
    if (operation === undefined) continue;
    use.fillsLds ||= operation.lds === 'fills';
    use.writesLds ||= operation.lds === 'writes';
    use.usesLds ||= operation.lds !== undefined;
    use.hasFlat ||= operation.isFlat;
  }
  return use;
});

export function circumstancesOf(graph: FlowGraph, kind: AssembledFunction['kind']): Circumstances {
  const { blocks, footprints, instructions } = graph;
  const { fillsLds, writesLds, usesLds, hasFlat } = memoryUseOf(graph);
  const leavesBy = (flow: 'call' | 'indirectJump'): boolean =>
    blocks.some(({ end, destination }) => destination === undefined && footprints[end - 1]?.flow === flow);
  const jumpsAway = leavesBy('indirectJump');
  // Bare code that ends in a jump is a subroutine or a trap handler.
  const startsIdle = kind === 'kernel' || (kind === 'bare' && !jumpsAway);
  const isAlone = startsIdle && !leavesBy('call');
  // Bare code can be handed any address in its registers.
  const mayBeGivenLds = !isAlone || (kind === 'bare' && usesLds);
  return {
    startsIdle,
    hasUnknownJumps: jumpsAway && kind !== 'function',
    fillsLds,
    startsWithEmptyLds: isAlone && !writesLds,
    flatMayReachLds: hasFlat && (mayBeGivenLds || instructions.some(mayFindLdsAperture)),
  };
}

function mayFindLdsAperture(instruction: Instruction | undefined): boolean {
  if (instruction === undefined || instruction.mnemonic === 's_getreg_b32') return true;
  return instruction.operands.some(({ value }) => value.kind === 'special' && value.name.startsWith('src_shared'));
}
