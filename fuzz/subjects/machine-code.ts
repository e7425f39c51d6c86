/** Random instructions for every target: decoded and explained, or run. */
import { decode } from '../../core/isa/decode';
import { encodingFields } from '../../core/isa/encoding-fields';
import { LONGEST_INSTRUCTION_WORDS, sizeInBytes } from '../../core/isa/instruction';
import { opcodesOf } from '../../core/isa/opcodes';
import { printInstruction } from '../../core/isa/print';
import { Scalar } from '../../core/isa/registers';
import { accessesOf } from '../../core/isa/semantics/accesses';
import { pseudoCodeOf } from '../../core/isa/semantics/pseudo-code';
import type { Machine } from '../../core/isa/target';
import { MAIN_TARGETS } from '../../core/isa/targets';
import { type PreparedLaunch, type PrepareOptions, prepareLaunch } from '../../core/launch/prepare';
import { loadProgram } from '../../core/launch/program';
import { parseLaunch } from '../../core/launch/schema';
import { deviceAddress } from '../../core/simulator/device/device-memory';
import { PAGE_TABLE, PAGE_TABLE_BYTES } from '../../core/simulator/layout';
import { KernelFault } from '../../core/simulator/reports';
import { Exit } from '../../core/simulator/translator/engine';
import type { Wave } from '../../core/simulator/wave';
import { hex } from '../../core/support/wording';
import { pick, type Random } from '../../test-support/random';
import { randomEncoding } from '../../test-support/random-instructions';
import { type Case, SILENT } from '../subject';

const WORD_VALUES = 2 ** 32;
const INSTRUCTIONS = 24;
const FUEL = 2000;
const BUFFER_BYTES = 4096;
const GUARD_BYTES = 4096;

export function decoder(random: Random): Case {
  const machine = randomMachine(random);
  const words = randomWords(random, machine);
  function run(): void {
    for (let index = 0; index < words.length; index++) {
      const instruction = decode(machine, words, index);
      if (!instruction) continue;
      printInstruction(instruction, machine);
      encodingFields(instruction, machine);
      accessesOf(instruction, machine);
      pseudoCodeOf(instruction, machine);
    }
  }
  return { input: listingOf(machine, words), run };
}

/** A wave must come back when its fuel is spent, fail only by a fault, and write only what is its own. */
export function simulator(random: Random): Case {
  const machine = randomMachine(random);
  const text = listingOf(machine, randomWords(random, machine));
  function run(): void {
    const buffers = { data: { type: 'u8', count: BUFFER_BYTES } };
    const launch = parseLaunch({ program: 'fuzzed.s', waveSize: machine.waveSize, registers: {}, buffers });
    const prepared = prepareLaunch(launch, loadProgram(launch, text), randomOptions(random));
    const { memory, dispatch } = prepared;
    const before = memory.reserve('a guard', GUARD_BYTES);
    const [wave] = dispatch.startWorkgroup(0).waves;
    const after = memory.reserve('a guard', GUARD_BYTES);
    const guarded = [
      ...[before, after, ...memory.allocations.map(({ end }) => end)].map((start) => memory.bytes(start, GUARD_BYTES)),
      memory.bytes(PAGE_TABLE, PAGE_TABLE_BYTES),
    ];
    const contents = guarded.map((bytes) => bytes.slice());
    if (wave) runPastFaults(random, prepared, wave);
    const harmed = contents.findIndex((content, index) => Buffer.compare(content, guarded[index] ?? content) !== 0);
    if (harmed >= 0) throw new Error(`the wave wrote to guard ${harmed}`);
  }
  return { input: text, run };
}

function randomMachine(random: Random): Machine {
  const target = pick(random, MAIN_TARGETS);
  return { target, waveSize: target.features.has('wave32') && random(2) === 0 ? 32 : 64 };
}

/** Each format is as likely as any other, or memory instructions would be lost among the arithmetic. */
function randomWords(random: Random, machine: Machine): number[] {
  const opcodes = opcodesOf(machine.target);
  const formats = [...new Set(opcodes.map(({ format }) => format))];
  return Array.from({ length: INSTRUCTIONS }, () => {
    if (random(10) === 0) return [random(WORD_VALUES), random(WORD_VALUES)];
    const wanted = pick(random, formats);
    const opcode = pick(random, random(2) === 0 ? opcodes : opcodes.filter(({ format }) => format === wanted));
    const words = randomEncoding(random, opcode, machine)?.words ?? [];
    return words.map((word) => (random(8) === 0 ? (word ^ (1 << random(32))) >>> 0 : word));
  }).flat();
}

function listingOf({ target, waveSize }: Machine, words: readonly number[]): string {
  const lines = words.map((word) => `.long ${hex(word)}`);
  return [`.amdgcn_target "amdgcn-amd-amdhsa--${target.name}" ; wave${waveSize}`, 's_nop 0', ...lines, 's_endpgm'].join(
    '\n',
  );
}

function randomOptions(random: Random): PrepareOptions {
  return pick<PrepareOptions>(random, [
    { mode: 'fast', listener: SILENT },
    { mode: 'debug', listener: SILENT },
    { mode: 'debug', listener: SILENT, sanitizer: { wants: () => true, found: (fault) => fault.dismiss() } },
  ]);
}

/** Most random accesses fault, so the wave goes on behind each, with new registers. */
function runPastFaults(random: Random, prepared: PreparedLaunch, wave: Wave): void {
  const { dispatch, memory } = prepared;
  for (let attempt = 0; attempt < INSTRUCTIONS; attempt++) {
    fillRegisters(random, prepared, wave);
    try {
      if (dispatch.runWave(wave, FUEL) === Exit.ended) return;
    } catch (error) {
      if (!(error instanceof KernelFault)) throw error;
      if (!memory.allocationAt(wave.pc)) return;
      const faulty = decode(dispatch.plan.machine, memory.words(wave.pc, LONGEST_INSTRUCTION_WORDS), 0);
      wave.pc += faulty ? sizeInBytes(faulty) : 4;
    }
  }
}

/** With addresses near the ends of the buffer, small offsets, or noise. */
function fillRegisters(random: Random, { buffers, dispatch }: PreparedLaunch, wave: Wave): void {
  const address = deviceAddress(buffers.get('data')?.start ?? 0);
  const nearEnd = (): number => pick(random, [0, BUFFER_BYTES - 64, BUFFER_BYTES - 8]) + random(12);
  const pointer = (register: number): number =>
    Number(register % 2 === 0 ? BigInt.asUintN(32, address) + BigInt(nearEnd()) : address >> 32n);
  const noise = (): number => random(WORD_VALUES);
  const scalar = pick(random, [pointer, pointer, nearEnd, noise]);
  const vector = pick(random, [pointer, nearEnd, () => 0, noise]);
  const { waveSize } = dispatch.plan.machine;
  for (let register = 0; register < Scalar.vccLo; register++) wave.scalars[register] = scalar(register);
  wave.scalars[Scalar.m0] = pick(random, [nearEnd, noise, () => random(512)])();
  wave.scalars[Scalar.execLo] = pick(random, [noise(), WORD_VALUES - 1]);
  for (let word = 0; word < wave.vectors.length; word++) wave.vectors[word] = vector(Math.floor(word / waveSize));
}
