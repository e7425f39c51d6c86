/** Reads atomics and fences back out of machine code, by the sequences that LLVM's memory model gives them. */
import type { Instruction } from '../../isa/instruction';
import type { Target } from '../../isa/target';

/**
 * - `plain` accesses race with any that conflicts with them.
 * - `atomic` ones race only with plain ones. A volatile access is atomic too, since its machine code is the same.
 * - `signalling` ones race with nothing, since the atomic access that answers them may look plain.
 */
export type Ordering = 'plain' | 'atomic' | 'signalling';

/** The halves of a fence between workgroups, where a half is more than a wait. */
export type Fencing = 'release' | 'acquire';

/** gfx12's `scope:SCOPE_DEV`. */
const DEVICE_SCOPE = 2;

export function orderingOf(instruction: Instruction, kind: 'load' | 'store' | 'atomic', target: Target): Ordering {
  if (kind === 'atomic') return /swap|cmpst|xchg/.test(instruction.mnemonic) ? 'signalling' : 'atomic';
  const { glc, slc, sc0, sc1, scope } = instruction.modifiers;
  if (!(glc || sc0 || sc1 || scope)) return 'plain';
  // Both bits together only say that the data won't be used again.
  if (glc && slc) return kind === 'load' ? 'atomic' : 'plain';
  return kind === 'load' && !marksAtomicStores(instruction, target) ? 'signalling' : 'atomic';
}

export function fencingOf({ mnemonic, modifiers }: Instruction, target: Target): Fencing | undefined {
  if (mnemonic === 'buffer_wbl2' && !releasesByWaiting(target)) return 'release';
  if (mnemonic.startsWith('s_dcache_wb')) return 'release';
  // Lesser invalidations are for the waves of one workgroup, and come with every barrier.
  if (mnemonic === 'buffer_inv') return modifiers.sc1 ? 'acquire' : undefined;
  if (mnemonic === 'global_inv') return (modifiers.scope ?? 0) >= DEVICE_SCOPE ? 'acquire' : undefined;
  return /^buffer_(wbinvl1|invl2|gl1_inv)|^s_dcache_inv/.test(mnemonic) ? 'acquire' : undefined;
}

/** Chiplets each have a cache that keeps plain stores until it is written back. Elsewhere all share one. */
export function releasesByWaiting(target: Target): boolean {
  return !target.features.has('chiplets');
}

function marksAtomicStores({ format }: Instruction, { features, generation }: Target): boolean {
  return format !== 'SMEM' && (features.has('scopeCacheBits') || generation === 'gfx12');
}
