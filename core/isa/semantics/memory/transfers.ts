/** Loads and stores of vector registers, the same in every address space. */
import type { Define, Definition } from '../definition';
import { load, store } from '../operands/access';
import type { Step } from '../step';
import { type Int, int } from '../values/int';
import {
  type Addressing,
  flatAddressing,
  globalAddressing,
  globalLaneAddressing,
  loadFrom,
  scratchAddressing,
  storeTo,
} from './addressing';
import { bufferAddressing } from './buffer-addressing';
import { deliverToLds, storeFromLds } from './lds-transfers';

/** What one lane moves. */
export interface Transfer {
  /** `u8`, `i16`, `b128`: its name from gfx11 on. */
  readonly type: string;
  /** Its name until gfx10. */
  readonly oldName: string;
  readonly bytes: number;
  /** It fills, or comes from, only this half of a register. */
  readonly half?: 'lo' | 'hi';
}

export const VECTOR_MEMORIES: Record<string, Addressing> = {
  flat: flatAddressing,
  global: globalAddressing,
  scratch: scratchAddressing,
  buffer: bufferAddressing,
};

export const DWORD: Transfer = { type: 'b32', oldName: 'dword', bytes: 4 };

export const WHOLE_WORDS: readonly Transfer[] = [
  DWORD,
  ...[2, 3, 4, 8, 16].map((count) => ({ type: `b${32 * count}`, oldName: `dwordx${count}`, bytes: 4 * count })),
];

export const NARROW_LOADS: readonly Transfer[] = [
  { type: 'u8', oldName: 'ubyte', bytes: 1 },
  { type: 'i8', oldName: 'sbyte', bytes: 1 },
  { type: 'u16', oldName: 'ushort', bytes: 2 },
  { type: 'i16', oldName: 'sshort', bytes: 2 },
];

export const NARROW_STORES: readonly Transfer[] = [
  { type: 'b8', oldName: 'byte', bytes: 1 },
  { type: 'b16', oldName: 'short', bytes: 2 },
];

const BLOCK_REGISTERS = 32;

export function defineTransfers(define: Define): void {
  for (const [space, addressing] of Object.entries(VECTOR_MEMORIES)) {
    const both = (verb: string, { type, oldName, half }: Transfer): string => {
      if (half === undefined) return `${space}_${verb}_${type} ${space}_${verb}_${oldName}`;
      const d16 = half === 'hi' ? 'd16_hi' : 'd16';
      return `${space}_${verb}_${d16}_${type} ${space}_${verb}_${oldName}_${d16}`;
    };
    const loads = [...NARROW_LOADS, ...WHOLE_WORDS, ...inHalves([...NARROW_LOADS, ...NARROW_STORES])];
    for (const transfer of loads) define(both('load', transfer), loading(addressing, transfer));
    for (const transfer of [...NARROW_STORES, ...WHOLE_WORDS, ...inHalves(NARROW_STORES)]) {
      define(both('store', transfer), storing(addressing, transfer));
    }
    for (const transfer of [...NARROW_LOADS, ...WHOLE_WORDS]) {
      define(`${space}_load_lds_${transfer.oldName}`, loading(addressing, transfer));
    }
    define(`${space}_load_block`, (step) => moveBlock(step, addressing, 'vdst'));
    define(`${space}_store_block`, (step) => moveBlock(step, addressing, 'data0'));
  }
  define('buffer_store_lds_dword', (step) => storeFromLds(step, bufferAddressing(step)));
  define('global_load_addtid_b32 global_load_dword_addtid', loading(globalLaneAddressing, DWORD));
  define('global_store_addtid_b32 global_store_dword_addtid', storing(globalLaneAddressing, DWORD));
}

export function inHalves(transfers: readonly Transfer[]): Transfer[] {
  return transfers.flatMap((transfer) => [
    { ...transfer, half: 'lo' },
    { ...transfer, half: 'hi' },
  ]);
}

/** A load with no destination, which has `lds` in its name or as a modifier, goes to LDS. */
export function loading(addressing: Addressing, transfer: Transfer): Definition {
  return (step) => {
    const { type, bytes, half } = transfer;
    const region = addressing(step);
    const words = loadFrom(step, region, bytes).map((word) => extended(transfer, word));
    if (!step.has('vdst') && !step.has('sdst')) {
      deliverToLds(step, words, `${region.name}[address].${type}`);
      return;
    }
    const role = step.destination;
    for (const [position, word] of words.entries()) {
      if (half === undefined) step.setWord(role, position, word);
      else setLoadedHalf(step, position, half, word);
    }
    // With `tfe`, one more register tells that the memory was resident.
    if (step.modifier('tfe')) step.setWord(role, words.length, int(0));
    step.lines.push({ target: half ? `${role}.${half}` : role, formula: `${region.name}[address].${type}` });
  };
}

export function storing(addressing: Addressing, { type, bytes, half }: Transfer): Definition {
  return (step) => {
    const region = addressing(step);
    storeTo(step, region, bytes, half === 'hi' ? [step.word('data0').shr(16)] : step.words('data0'));
    step.lines.push({ target: `${region.name}[address].${type}`, formula: half ? `data0.${half}` : 'data0' });
  };
}

/** A loaded byte or short as a whole word. */
function extended({ type, bytes }: Transfer, word: Int): Int {
  return type.startsWith('i') ? word.signedField(0, 8 * bytes) : word;
}

/** Registers with error correction, which CDNA has unless it is switched off, can only be loaded whole. */
export function setLoadedHalf(step: Step, position: number, half: 'lo' | 'hi', value: Int): void {
  const low = half === 'hi' ? 16 : 0;
  const { sramecc, target } = step.context;
  if (sramecc ?? target.features.has('agprs')) step.setWord('vdst', position, value.field(0, 16).shl(low));
  else step.setField('vdst', position, low, 16, value);
}

/** Moves those of 32 registers whose bit is set in M0. */
function moveBlock(step: Step, addressing: Addressing, role: 'vdst' | 'data0'): void {
  const region = addressing(step);
  for (let position = 0; position < BLOCK_REGISTERS; position++) {
    const when = step.active.and(step.m0.bit(position));
    const place = { ...region.at(4 * position, 4), when };
    if (role === 'data0') store(step, place, 4, [step.word(role, position)]);
    else for (const word of load(step, place, 4)) step.setWord(role, position, word, when);
  }
  step.usage.partialRoles.add(role);
  const [register, memory] = [`${role}[n]`, `${region.name}[address + 4 * n].b32`];
  step.say(`for each bit n set in M0: ${role === 'vdst' ? `${register} = ${memory}` : `${memory} = ${register}`}`);
}
