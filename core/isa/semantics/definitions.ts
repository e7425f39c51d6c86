/** Finds the definition of a mnemonic, and runs it for one instruction. */
import type { Instruction } from '../instruction';
import { type Define, type Definition, operation, perform } from './definition';
import type { EffectContext } from './effect';
import { defineBitOperations } from './instructions/bits';
import { defineComparisons } from './instructions/compare';
import { defineControl } from './instructions/control';
import { defineConversions } from './instructions/convert';
import { defineDivision } from './instructions/division';
import { defineDotProducts } from './instructions/dot';
import { defineExports } from './instructions/exports';
import { defineFloatArithmetic } from './instructions/float';
import { defineHardwareRegisters } from './instructions/hardware-registers';
import { defineIntegerArithmetic } from './instructions/integer';
import { defineLaneMoves } from './instructions/lanes';
import { defineScalarOperations } from './instructions/scalar';
import { defineSmallConversions } from './instructions/small-convert';
import { defineTranscendentals } from './instructions/transcendental';
import { defineWaveState } from './instructions/wave-state';
import { defineMatrixProducts } from './matrix/instructions';
import { defineAtomics } from './memory/atomics';
import { defineFormattedBuffers } from './memory/formatted-buffers';
import { defineLds } from './memory/lds';
import { defineScalarAtomics, defineScalarMemory } from './memory/scalar-memory';
import { defineTransfers } from './memory/transfers';
import { defineTransposedLoads } from './memory/transposed-loads';
import { Usage } from './operands/frame';
import { Step } from './step';

/** Families define every name that fits their pattern; the opcode tables say which ones a target has. */
const FAMILIES: readonly ((define: Define) => void)[] = [
  defineControl,
  defineScalarOperations,
  defineBitOperations,
  defineIntegerArithmetic,
  defineFloatArithmetic,
  defineComparisons,
  defineScalarMemory,
  defineTransfers,
  defineLds,
  defineConversions,
  defineDivision,
  defineTranscendentals,
  defineLaneMoves,
  defineAtomics,
  defineWaveState,
  defineHardwareRegisters,
  defineMatrixProducts,
  defineDotProducts,
  defineSmallConversions,
  defineTransposedLoads,
  defineFormattedBuffers,
  defineScalarAtomics,
  defineExports,
];

/** Takes the notes that nobody asked for. A new one for each instruction would cost more than most definitions. */
const UNREAD_USAGE = new Usage();

const definitions = new Map<string, Definition>();
let familiesBuilt = 0;

export function isDefined(mnemonic: string): boolean {
  return definitionOf(mnemonic) !== undefined;
}

/** Carries out one instruction, or one half of a VOPD pair. Undefined if it has no definition. */
export function stepThrough(instruction: Instruction, context: EffectContext, usage = UNREAD_USAGE): Step | undefined {
  const definition = definitionOf(instruction.mnemonic);
  if (definition === undefined || instruction.modifiers.gds) return undefined;
  const step = new Step(instruction, context, usage);
  perform(definition, step);
  return step;
}

/** Builds only as many families as it takes, the most common first. */
function definitionOf(mnemonic: string): Definition | undefined {
  const name = mnemonic.startsWith('v_dual_') ? mnemonic.replace('dual_', '') : mnemonic;
  while (!definitions.has(name) && familiesBuilt < FAMILIES.length) FAMILIES[familiesBuilt++]?.(define);
  return definitions.get(name);
}

function define(mnemonics: string, ...meaning: [Definition] | Parameters<typeof operation>): void {
  const definition = meaning.length === 1 ? meaning[0] : operation(...meaning);
  for (const mnemonic of mnemonics.split(' ')) {
    if (definitions.has(mnemonic)) throw new Error(`${mnemonic} is defined twice`);
    definitions.set(mnemonic, definition);
  }
}
