/** What holds for a routine as a whole, and decides how much can be said of its counters. */
import type { AssembledFunction } from '../../assembler/assembly';
import type { Instruction } from '../../isa/instruction';
import type { FlowGraph } from '../flow/flow-graph';
import { operationOf } from './operation';

export interface Setting {
  /** No caller has left anything in flight. */
  readonly startsIdle: boolean;
  /** A jump through a register may lead to any block. */
  readonly hasUnknownJumps: boolean;
  readonly fillsLds: boolean;
  /** All that LDS ever holds comes from this routine's loads into it. */
  readonly startsWithEmptyLds: boolean;
  readonly flatMayReachLds: boolean;
}

export function settingOf(graph: FlowGraph, kind: AssembledFunction['kind']): Setting {
  const { blocks, footprints, instructions, machine } = graph;
  let fillsLds = false;
  let writesLds = false;
  let usesLds = false;
  let hasFlat = false;
  for (const instruction of instructions) {
    const operation = instruction && operationOf(instruction, machine);
    if (operation === undefined) continue;
    fillsLds ||= operation.lds === 'fills';
    writesLds ||= operation.lds === 'writes';
    usesLds ||= operation.lds !== undefined;
    hasFlat ||= operation.isFlat;
  }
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
