import { expect, test } from 'vitest';
import { SCALAR_REGISTER_COUNT, Scalar } from '../../core/isa/registers';
import { targetNamed } from '../../core/isa/targets';
import { WaveField } from '../../core/simulator/layout';
import { Exit } from '../../core/simulator/translator/engine';
import { TranslatingEngine } from '../../core/simulator/translator/translating-engine';
import { LDS_BYTES, REGISTERS, randomProgram } from './random-program';
import { execute, type State } from './reference';

const [CODE, WAVE, LDS, NOWHERE, FREE] = [0x1000, 0x10000, 0x40000, 0x50000, 0x60000];
const PROGRAMS = Number(process.env.LANEWISE_PROGRAMS ?? 25);

function startState(seed: number, waveSize: number): State {
  const noise = (_: unknown, index: number) => Math.imul(index + seed * 977, 0x9e3779b1) >> (index % 29);
  const scalars = Uint32Array.from({ length: SCALAR_REGISTER_COUNT }, noise);
  if (seed % 2) scalars.fill(-1, Scalar.execLo, Scalar.execHi + 1);
  return {
    waveSize,
    scalars,
    vectors: Uint32Array.from({ length: REGISTERS * waveSize }, noise),
    lds: Uint8Array.from({ length: LDS_BYTES }, noise),
  };
}

const memory = new WebAssembly.Memory({ initial: 64, maximum: 65536, shared: true });

function runTranslated(program, start: State, options): State {
  const state = {
    waveSize: start.waveSize,
    scalars: new Uint32Array(memory.buffer, WAVE + WaveField.scalars, start.scalars.length),
    vectors: new Uint32Array(memory.buffer, WAVE + WaveField.vectors, start.vectors.length),
    lds: new Uint8Array(memory.buffer, LDS, LDS_BYTES),
  };
  new Uint8Array(memory.buffer).fill(0);
  for (const part of ['scalars', 'vectors', 'lds']) state[part].set(start[part]);
  const fields = new Uint32Array(memory.buffer, WAVE, 16);
  for (const [field, value] of Object.entries({ pc: CODE, fuel: 1000, ldsBase: LDS, ldsBytes: LDS_BYTES })) {
    fields[WaveField[field] / 4] = value;
  }

  let free = FREE;
  const host = {
    reserve(bytes: number) {
      const address = free;
      free += Math.ceil(bytes / 64) * 64;
      return address;
    },
    locate(_wave, { address, bytes }) {
      new Uint8Array(memory.buffer, NOWHERE, 64).fill(0);
      return Number(address) + bytes <= LDS_BYTES ? LDS + Number(address) : NOWHERE;
    },
    waveAccess: () => undefined,
  };
  // A host action sees all registers, so none of them is dead.
  const steps = [...program, [{ kind: 'host', run() {} }], [{ kind: 'end' }]];
  const machine = { target: targetNamed('gfx1201'), waveSize: start.waveSize };
  const engine = new TranslatingEngine(
    { ...options, machine, memory, host, code: [{ start: CODE, end: CODE + steps.length * 4 }] },
    (_words, pc) => ({ pc, nextPc: pc + 4, effects: steps[(pc - CODE) / 4] }),
  );
  expect(engine.run(WAVE)).toBe(Exit.ended);
  return state;
}

const asArrays = ({ scalars, vectors, lds }: State) => ({
  scalars: scalars.join(),
  vectors: vectors.join(),
  lds: lds.join(),
});

test.each([32, 64])('random effects on a wave of %i lanes do what they say, in every mode', (waveSize) => {
  for (let seed = 0; seed < PROGRAMS; seed++) {
    const program = randomProgram(seed, waveSize, 24);
    const expected = startState(seed, waveSize);
    for (const effects of program) execute(effects, expected);
    for (const options of [{ mode: 'debug' }, { mode: 'fast' }, { mode: 'fast', portable: true }]) {
      const actual = runTranslated(program, startState(seed, waveSize), options);
      expect(asArrays(actual), `seed ${seed}, ${JSON.stringify(options)}`).toEqual(asArrays(expected));
    }
  }
});
