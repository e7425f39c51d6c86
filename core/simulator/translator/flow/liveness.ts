/** Which registers anything can still read after each block, so that the others need not be stored. */
import { VECTOR_REGISTER_COUNT } from '../../../isa/registers';
import { Exit } from '../engine';
import { argument, fixedRegister, isAllOnes, isZero, type Node, walk } from '../graph/node';
import { type Block, endingInputs, inputsOf, splitMaskedWrite, type Write } from './block';
import type { RegisterFile } from './lowering';
import { linearTarget, type RegionBlock } from './region';

/** A bit for each vector register, then one for each scalar. */
export type RegisterSet = bigint;

export const EVERY_REGISTER: RegisterSet = -1n;

export function liveAfterBlocks(region: readonly RegionBlock[]): Map<number, RegisterSet> {
  const summaries = region
    .map(({ pc, block }) => ({ pc, successors: successorsOf(block), ...usesOf(block) }))
    .reverse();
  const liveBefore = new Map(region.map(({ pc }) => [pc, 0n]));
  const liveAfter = new Map<number, RegisterSet>();
  for (let changed = true; changed; ) {
    changed = false;
    for (const { pc, successors, read, replaced } of summaries) {
      const after = successors.reduce((live, next) => live | (liveBefore.get(next) ?? EVERY_REGISTER), 0n);
      const before = read | (after & ~replaced);
      changed ||= before !== liveBefore.get(pc);
      liveBefore.set(pc, before);
      liveAfter.set(pc, after);
    }
  }
  return liveAfter;
}

export function withoutDeadWrites(block: Block, live: RegisterSet): Block {
  const isLive = (file: RegisterFile) => (write: Write) => (live & registersAt(file, write.index)) !== 0n;
  return {
    ...block,
    scalarWrites: block.scalarWrites.filter(isLive('scalar')),
    vectorWrites: block.vectorWrites.filter(isLive('vector')),
  };
}

/** Stands for code that the region doesn't hold. */
const ELSEWHERE = -1;

/** The addresses at which the wave may go on. */
export function successorsOf({ ending, nextPc }: Block): number[] {
  switch (ending.kind) {
    case 'next':
      return [nextPc];
    case 'exit':
      return ending.exit === Exit.ended ? [] : [nextPc];
    case 'jump': {
      const target = linearTarget(ending.target) ?? ELSEWHERE;
      if (isZero(ending.when)) return [nextPc];
      return isAllOnes(ending.when) ? [target] : [target, nextPc];
    }
    default:
      return [ELSEWHERE];
  }
}

function registersAt(file: RegisterFile, index: Node): RegisterSet {
  const register = fixedRegister(index);
  if (register === undefined) return EVERY_REGISTER;
  return 1n << BigInt(file === 'vector' ? register : VECTOR_REGISTER_COUNT + register);
}

function usesOf(block: Block): { read: RegisterSet; replaced: RegisterSet } {
  const roots = [...block.accesses.flatMap(inputsOf), ...endingInputs(block.ending)];
  let replaced = 0n;
  for (const { index, value } of block.scalarWrites) {
    roots.push(index, value);
    if (fixedRegister(index) !== undefined) replaced |= registersAt('scalar', index);
  }
  for (const write of block.vectorWrites) {
    const { conditions, values, rest } = splitMaskedWrite(write);
    roots.push(write.index, ...conditions, ...values);
    // Lanes that keep their value pass it through: that neither reads the register nor replaces it.
    if (!rest) continue;
    roots.push(rest);
    if (fixedRegister(write.index) !== undefined) replaced |= registersAt('vector', write.index);
  }
  let read = 0n;
  walk(roots, (node) => {
    if (node.op === 'scalar' || node.op === 'vector') read |= registersAt(node.op, argument(node, 0));
    return true;
  });
  return { read, replaced };
}
