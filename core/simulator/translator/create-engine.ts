import { decode } from '../../isa/decode';
import { sizeInBytes } from '../../isa/instruction';
import type { Effect } from '../../isa/semantics/effect';
import { effectsOf } from '../../isa/semantics/effects';
import { deviceAddress } from '../device-memory';
import { effectOfService } from '../services/services';
import { courtesiesOf } from './courtesies';
import { DebuggingEngine } from './debugging-engine';
import type { Engine, EngineOptions } from './engine';
import { TranslatingEngine } from './translating-engine';

const INVALIDATES_CACHE = /^(buffer|global)_\w*inv/;

export function createEngine(options: EngineOptions): Engine {
  const { target, waveSize } = options.machine;
  const givesWayAt = courtesiesOf(options);
  return new (options.mode === 'fast' ? TranslatingEngine : DebuggingEngine)(options, (words, pc, mode) => {
    const instruction = decode(options.machine, words, 0);
    if (!instruction) {
      const word = (words[0] ?? 0).toString(16).padStart(8, '0');
      const message = `the word 0x${word} is not an instruction of ${target.name}`;
      return { pc, nextPc: pc + 4, effects: [{ kind: 'fault', message }] };
    }
    const service = options.serviceCalls?.get(pc);
    const effects = service
      ? [effectOfService(service, waveSize)]
      : effectsOf(instruction, { target, waveSize, address: deviceAddress(pc), mode });
    const nextPc = pc + sizeInBytes(instruction);
    const givesWay = givesWayAt(nextPc) && effects.every(isPlain);
    const ordersLoads = INVALIDATES_CACHE.test(instruction.mnemonic);
    return { pc, nextPc, ordersLoads, effects: givesWay ? [...effects, { kind: 'sleep' }] : effects };
  });
}

/** Whether the wave simply goes on to the next instruction. */
function isPlain({ kind }: Effect): boolean {
  return ['writeScalar', 'writeVector', 'load', 'store', 'atomic'].includes(kind);
}
