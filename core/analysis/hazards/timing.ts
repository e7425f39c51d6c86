/** How long instructions really take, as far as that is certain. */
import { waitStatesOf } from './rule';
import type { Step } from './step';

/** A pass takes four clocks, as long as one wait state. */
export function passesOf({ kind, instruction, machine }: Step): number {
  const { mnemonic } = kind;
  const { pipeline } = machine.target;
  const isDouble = mnemonic.includes('_f64_');
  if (mnemonic.includes('_4x4x')) return isDouble ? 4 : 2;
  if (isDouble) return pipeline === 'cdna4' ? 16 : 8;

  const passes = mnemonic.includes('_32x32x') ? 16 : 8;
  const hasBlocks = /_\d+b_/.test(mnemonic);
  if (pipeline === 'cdna1' || pipeline === 'cdna2' || hasBlocks || mnemonic.endsWith('_f32')) return passes;
  // These two fields give the formats of A and B, and the first two formats have eight bits.
  const { cbsz = 0, blgp = 0 } = instruction.modifiers;
  return mnemonic.endsWith('_f8f6f4') && Math.min(cbsz, blgp) < 2 ? passes : passes / 2;
}

/** The wait states that pass between two instructions, given that each MFMA waits for the one before. */
export function timeBetween(first: Step, between: readonly Step[], second: Step): number {
  let now = 0;
  let unitIsFree = first.kind.isMfma ? passesOf(first) - 1 : 0;
  for (const step of between) {
    if (step.kind.isMfma) {
      now = Math.max(now, unitIsFree);
      unitIsFree = now + passesOf(step);
    }
    now += waitStatesOf(step);
  }
  // The rules for two MFMAs in a row already allow for the second one's stall.
  const stalls = second.kind.isMfma && between.some(({ kind }) => kind.isMfma);
  return stalls ? Math.max(now, unitIsFree) : now;
}
