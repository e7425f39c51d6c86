/** From an instruction's words to what the translator needs of it. */
import { decode } from '../../isa/decode';
import { sizeInBytes } from '../../isa/instruction';
import type { Effect } from '../../isa/semantics/effect';
import { effectsOf } from '../../isa/semantics/effects';
import type { Machine } from '../../isa/target';
import { memoize } from '../../support/memoize';
import { hexDigits } from '../../support/wording';
import { deviceAddress } from '../device/device-memory';
import { effectOfService } from '../services/services';
import { courtesiesOf } from './courtesies';
import type { EngineOptions } from './engine';
import type { Step } from './flow/block-builder';

/** What the instruction that starts with `words` does, at `pc` and under a value of MODE. */
export type InstructionReader = (words: Uint32Array, pc: number, mode: number) => Step;

interface Meaning extends Pick<Step, 'effects' | 'ordersLoads'> {
  readonly bytes: number;
}

const INVALIDATES_CACHE = /^(buffer|global)_\w*inv/;

export function instructionReaderOf(options: EngineOptions): InstructionReader {
  const { machine, serviceCalls } = options;
  const givesWayAt = courtesiesOf(options);
  // Waits and delays are a third of compiled code, and mostly the same few words.
  const idleWordsUnder = memoize((_mode: number) => new Map<number | undefined, Meaning>());

  const meaningAt = (words: Uint32Array, pc: number, mode: number): Meaning => {
    const service = serviceCalls?.get(pc);
    if (service) return { bytes: 4, effects: [effectOfService(service, machine.waveSize)] };
    const idleWords = idleWordsUnder(mode);
    const meaning = idleWords.get(words[0]) ?? meaningOf(machine, words, pc, mode);
    if (meaning.bytes === 4 && meaning.effects.length === 0) idleWords.set(words[0], meaning);
    return meaning;
  };

  return (words, pc, mode) => {
    const { bytes, effects, ordersLoads } = meaningAt(words, pc, mode);
    const nextPc = pc + bytes;
    const givesWay = givesWayAt(nextPc) && effects.every(isPlain);
    return { pc, nextPc, ordersLoads, effects: givesWay ? [...effects, { kind: 'sleep' }] : effects };
  };
}

function meaningOf(machine: Machine, words: Uint32Array, pc: number, mode: number): Meaning {
  const { target, waveSize, sramecc } = machine;
  const instruction = decode(machine, words, 0);
  if (!instruction) {
    const message = `the word 0x${hexDigits(words[0] ?? 0, 8)} is not an instruction of ${target.name}`;
    return { bytes: 4, effects: [{ kind: 'fault', message }] };
  }
  return {
    bytes: sizeInBytes(instruction),
    effects: effectsOf(instruction, { target, waveSize, sramecc, address: deviceAddress(pc), mode }),
    ordersLoads: INVALIDATES_CACHE.test(instruction.mnemonic),
  };
}

/** Whether the wave simply goes on to the next instruction. */
function isPlain({ kind }: Effect): boolean {
  return ['writeScalar', 'writeVector', 'load', 'store', 'atomic'].includes(kind);
}
