/**
 * On a GPU the waves of a workgroup keep roughly in step, and hand-written kernels get away with
 * refilling an LDS tile right after reading it, with no barrier between. A wave that ran from barrier to
 * barrier at once would lose that race every time. So it lets the others catch up before it writes.
 */
import { branchDistance } from '../../isa/branch';
import { decode } from '../../isa/decode';
import { type Instruction, operandWithRole, sizeInBytes } from '../../isa/instruction';
import { accessesOf } from '../../isa/semantics/accesses';
import { partitionPoint } from '../../support/partition-point';
import type { EngineOptions } from './engine';
import { MemoryView } from './memory/view';

/** The top six bits of every LDS instruction, in all generations. */
const LDS_PREFIX = 0b110110;

/**
 * Says whether a wave gives way just before the instruction at `pc`. That depends on nothing but the code,
 * so a replay takes turns as the run did.
 */
export function courtesiesOf(options: EngineOptions): (pc: number) => boolean {
  let courtesies: ReadonlySet<number> | undefined;
  const memory = new MemoryView(options.memory);
  // Only code that uses the LDS pays for the search.
  return (pc) => memory.word(pc) >>> 26 === LDS_PREFIX && (courtesies ??= findCourtesies(options)).has(pc);
}

function isLdsInstruction(instruction: Instruction | undefined): instruction is Instruction {
  return instruction?.mnemonic.startsWith('ds_') ?? false;
}

type Event = { readonly pc: number } & (
  | { readonly kind: 'load' | 'store'; readonly register: number | undefined }
  | { readonly kind: 'barrier' }
  | { readonly kind: 'loop'; readonly start: number }
);

function findCourtesies(options: EngineOptions): Set<number> {
  const courtesies = new Set<number>();
  const events = [...eventsIn(options)];
  // The registers through which the LDS has been read since the last barrier.
  const readThrough = new Set<number | undefined>();
  // A write through the register that all reads used is most likely to the wave's own words.
  const overtakesReads = (event: Event | undefined): event is Event =>
    event?.kind === 'store' && readThrough.size > Number(readThrough.has(event.register));
  for (const event of events) {
    if (event.kind === 'load') readThrough.add(event.register);
    const next = event.kind === 'loop' ? firstWriteOrBarrierFrom(events, event.start) : event;
    const givesWay = overtakesReads(next);
    if (givesWay) courtesies.add(next.pc);
    if (event.kind === 'barrier' || (givesWay && next === event)) readThrough.clear();
  }
  return courtesies;
}

function firstWriteOrBarrierFrom(events: readonly Event[], pc: number): Event | undefined {
  let index = partitionPoint(events.length, (position) => (events[position]?.pc ?? pc) < pc);
  while (events[index]?.kind === 'load' || events[index]?.kind === 'loop') index++;
  return events[index];
}

function* eventsIn({ code, machine, memory }: EngineOptions): Generator<Event> {
  for (const { start, end } of code) {
    const words = new Uint32Array(memory.buffer, start, (end - start) >> 2);
    for (let pc = start; pc + 4 <= end; ) {
      const instruction = decode(machine, words, (pc - start) >> 2);
      if (isLdsInstruction(instruction)) {
        const kind = accessesOf(instruction, machine).memory?.kind;
        if (kind === 'load' || kind === 'store') yield { pc, kind, register: addressRegisterOf(instruction) };
      }
      const distance = (instruction && branchDistance(instruction)) ?? 0;
      if (distance < 0) yield { pc, kind: 'loop', start: pc + distance };
      if (/^s_(barrier|endpgm)/.test(instruction?.mnemonic ?? '')) yield { pc, kind: 'barrier' };
      pc += instruction ? sizeInBytes(instruction) : 4;
    }
  }
}

function addressRegisterOf(instruction: Instruction): number | undefined {
  const value = operandWithRole(instruction, 'vaddr')?.value;
  return value?.kind === 'vector' ? value.index : undefined;
}
