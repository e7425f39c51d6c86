import type { Instruction } from '../instruction';
import { stepThrough } from './definitions';
import type { Effect, EffectContext } from './effect';
import { isModeBitSet, ModeField } from './values/mode';

/** What an instruction does, both halves of a VOPD pair together. */
export function effectsOf(instruction: Instruction, context: EffectContext): Effect[] {
  const { mnemonic, modifiers, dual } = instruction;
  if (isSkipped(instruction, context)) return [];
  const step = stepThrough(instruction, context);
  if (step === undefined) {
    return [{ kind: 'fault', message: `${mnemonic}${modifiers.gds ? ' on GDS' : ''} is not simulated` }];
  }
  return dual === undefined ? step.effects : [...step.effects, ...effectsOf(dual, context)];
}

/** gfx9's `s_setvskip` turns every vector instruction into a no-op. */
function isSkipped({ mnemonic }: Instruction, { mode, target }: EffectContext): boolean {
  return isModeBitSet(mode, ModeField.skipVectors) && target.generation === 'gfx9' && !mnemonic.startsWith('s_');
}
