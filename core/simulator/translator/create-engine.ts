import { decode } from '../../isa/decode';
import { sizeInBytes } from '../../isa/instruction';
import { effectsOf } from '../../isa/semantics/effects';
import { deviceAddress } from '../device-memory';
import { effectOfService } from '../services/services';
import type { Engine, EngineOptions } from './engine';
import { TranslatingEngine } from './translating-engine';

export function createEngine(options: EngineOptions): Engine {
  const { target, waveSize } = options.machine;
  return new TranslatingEngine(options, (words, pc, mode) => {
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
    return { pc, nextPc: pc + sizeInBytes(instruction), effects };
  });
}
