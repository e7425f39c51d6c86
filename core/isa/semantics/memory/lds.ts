/** The DS instructions that access the workgroup's shared memory. */
import type { Define, Definition } from '../definition';
import { firstActiveLane } from '../instructions/lanes';
import { atomic, loadLdsDirect } from '../operands/access';
import type { Step } from '../step';
import { b32, u32 } from '../values/data-types';
import { type Int, int, LANE, pair } from '../values/int';
import { countOnes, wholeQuads } from '../values/int-functions';
import { apply, named } from '../values/value';
import { ldsAddressing, ldsLaneAddressing, loadFrom, type Region, storeTo } from './addressing';
import { type AtomicOperation, applyAtomic, atomicOperations, ldsRules, returnOld, wordsAsValue } from './atomics';
import {
  DWORD,
  inHalves,
  loading,
  NARROW_LOADS,
  NARROW_STORES,
  storing,
  type Transfer,
  WHOLE_WORDS,
} from './transfers';

const DATA_ROLES = ['data0', 'data1'] as const;

export function defineLds(define: Define): void {
  defineSingleAddress(define);
  for (const bytes of [4, 8]) {
    defineTwoAddresses(define, bytes, 1);
    defineTwoAddresses(define, bytes, 64);
  }
  defineLdsAtomics(define);
  define('ds_append', (step) => countLanes(step, (old, count) => old.add(count)));
  define('ds_consume', (step) => countLanes(step, (old, count) => old.sub(count)));
  define('ds_condxchg32_rtn_b64', exchangeFlaggedWords);
  define('ds_direct_load lds_direct_load', (step) => {
    const quadIsActive = wholeQuads(step.exec).ownBit;
    const value = loadLdsDirect(step, quadIsActive);
    step.setWord('vdst', 0, value, quadIsActive);
    step.show('vdst', value);
  });
}

function defineSingleAddress(define: Define): void {
  const suffix = ({ type, half }: Transfer): string => (half ? `${type}_d16${half === 'hi' ? '_hi' : ''}` : type);
  for (const transfer of [...NARROW_LOADS, ...WHOLE_WORDS, ...inHalves(NARROW_LOADS)]) {
    define(`ds_load_${suffix(transfer)} ds_read_${suffix(transfer)}`, loading(ldsAddressing, transfer));
  }
  for (const transfer of [...NARROW_STORES, ...WHOLE_WORDS, ...inHalves(NARROW_STORES)]) {
    define(`ds_store_${suffix(transfer)} ds_write_${suffix(transfer)}`, storing(ldsAddressing, transfer));
  }
  define('ds_load_addtid_b32 ds_read_addtid_b32', loading(ldsLaneAddressing, DWORD));
  define('ds_store_addtid_b32 ds_write_addtid_b32', storing(ldsLaneAddressing, DWORD));
}

/** `offset0` and `offset1` count in units of `stride` elements. */
function defineTwoAddresses(define: Define, bytes: number, stride: number): void {
  const type = `b${8 * bytes}`;
  const [form, oldForm] = stride === 1 ? ['_2addr', '2'] : ['_2addr_stride64', '2st64'];
  const twice = (verb: 'load' | 'store' | 'exchange'): Definition => {
    return (step) => {
      const region = ldsAddressing(step);
      const results = DATA_ROLES.flatMap((role, index): Int[] => {
        const offset = step.modifier(`offset${index}`) * bytes * stride;
        const memory = `lds[address + ${offset}].${type}`;
        if (verb !== 'store') step.lines.push({ target: `vdst[${index}]`, formula: memory });
        if (verb === 'load') return loadFrom(step, region, bytes, offset);
        step.lines.push({ target: memory, formula: role });
        if (verb === 'exchange') {
          const data = wordsAsValue(step, role, 0, bytes / 4);
          return atomic(step, region.at(offset, bytes), bytes, [data], (old, stored = old) => stored);
        }
        storeTo(step, region, bytes, step.words(role), offset);
        return [];
      });
      step.setWords('vdst', results);
    };
  };
  define(`ds_load${form}_${type} ds_read${oldForm}_${type}`, twice('load'));
  define(`ds_store${form}_${type} ds_write${oldForm}_${type}`, twice('store'));
  define(`ds_storexchg${form}_rtn_${type} ds_wrxchg${oldForm}_rtn_${type}`, twice('exchange'));
}

function defineLdsAtomics(define: Define): void {
  for (const operation of atomicOperations()) {
    const plain = (step: Step): void => {
      const roles = DATA_ROLES.filter((role) => step.has(role));
      const operands = roles.map((role) => wordsAsValue(step, role, 0, operation.bytes / 4));
      update(step, ldsAddressing(step), operation, operands);
    };
    for (const name of operation.names) {
      const withInfix = (infix: string): string => name.replace(/_(?=[^_]+$)/, `_${infix}_`);
      define(`ds_${name} ds_${withInfix('rtn')}`, plain);
      define(`ds_${withInfix('src2').replace('wrxchg', 'write')}`, (step) => updateFromLds(step, operation));
    }
  }
}

function update(step: Step, region: Region, operation: AtomicOperation, operands: readonly Int[]): void {
  const old = applyAtomic(step, region, region.at(0, operation.bytes), operation, operands, ldsRules(step));
  if (step.has('vdst')) returnOld(step, 'vdst', old);
}

/** The `src2` atomics take their operand from LDS too, a signed number of dwords away. */
function updateFromLds(step: Step, operation: AtomicOperation): void {
  const [register, offset] = [step.read('vaddr', u32), int(step.modifier('offset'))];
  // With the offset's top bit set, the distance comes from the top of the address register.
  const isInRegister = step.modifier('offset') >= 0x8000;
  const address = isInRegister ? register.field(0, 17) : register;
  const distance = (isInRegister ? register.signedField(17, 15) : offset.signedField(0, 15)).mul(4);
  const regionAt = (start: Int): Region => {
    return { name: 'lds', isDwordwise: false, at: () => ({ space: 'lds', address: start, when: step.active }) };
  };
  step.show('address', address);
  const [low = int(0), high] = loadFrom(step, regionAt(address.add(distance)), operation.bytes);
  const data = high === undefined ? low : pair(low, high);
  update(step, regionAt(address), operation, [data.shownAs(apply('[]', 'lds', apply('+', 'address', distance)))]);
}

/** One update for the whole wave, by its number of active lanes; all of them get the old value. */
function countLanes(step: Step, change: (old: Int, count: Int) => Int): void {
  const first = firstActiveLane(step);
  const offset = int(step.modifier('offset'));
  const address = step.context.target.generation === 'gfx12' ? offset : step.m0.field(0, 16).add(offset);
  const place = { space: 'lds', address, when: step.active.and(LANE.eq(first)) } as const;
  step.show('address', address);
  step.lines.push({ target: 'old', formula: 'lds[address].u32' });
  const [old = int(0)] = atomic(step, place, 4, [countOnes(step.exec)], (value, count = value) => {
    step.show('lds[address].u32', change(value, count));
    return change(value, count);
  });
  step.write(b32, old.inLane(first).shownAs('old'));
}

/** Each of two words is stored, without its top bit, only if that bit is set. */
function exchangeFlaggedWords(step: Step): void {
  const address = step.read('vaddr', u32).add(step.modifier('offset')).and(0xfff8);
  const storedIfFlagged = named('storedIfFlagged', (old: Int, data: Int) =>
    data.bit(31).choose(data.field(0, 31), old),
  );
  step.show('address', address);
  const place = { space: 'lds', address, when: step.active } as const;
  step.lines.push({ target: 'old', formula: 'lds[address].b64' });
  const words = atomic(step, place, 8, [wordsAsValue(step, 'data0', 0, 2)], (old, data = old) => {
    const updated = pair(storedIfFlagged(old.low, data.low), storedIfFlagged(old.high, data.high));
    step.show('lds[address].b64', updated);
    return updated;
  });
  returnOld(step, 'vdst', words);
}
