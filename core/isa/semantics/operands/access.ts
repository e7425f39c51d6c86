/** Adding memory accesses to an instruction's effects. */
import type { AddressSpace, MemoryAccess } from '../effect';
import { Int, int } from '../values/int';
import type { Bool } from '../values/value';
import type { Frame } from './frame';

export interface Location {
  readonly space: AddressSpace;
  readonly address: Int;
  /** The lanes that take part; undefined for a scalar access. */
  readonly when: Bool | undefined;
}

/** The words at a location. Fewer than four bytes are zero-extended. */
export function load(frame: Frame, location: Location, bytes: number): Int[] {
  return issue(frame, { kind: 'load', ...accessOf(location, bytes) });
}

export function store(frame: Frame, location: Location, bytes: number, words: readonly Int[]): void {
  frame.effects.push({ kind: 'store', ...accessOf(location, bytes), words: words.map((word) => word.primitive) });
}

/** Replaces the 4 or 8 bytes at a location with what `update` makes of them, and gives their old words. */
export function atomic(
  frame: Frame,
  location: Location,
  bytes: number,
  operands: readonly Int[],
  update: (old: Int, ...operands: Int[]) => Int,
): Int[] {
  const type = bytes === 8 ? 'i64' : 'i32';
  const old = new Int({ op: 'variable', type, index: 0 }, 'old');
  const inputs = operands.map(({ primitive, formula }, position) => {
    return new Int({ op: 'variable', type: primitive.type, index: position + 1 }, formula);
  });
  return issue(frame, {
    kind: 'atomic',
    ...accessOf(location, bytes),
    operands: operands.map((operand) => operand.primitive),
    update: update(old, ...inputs).primitive,
  });
}

/** The one value that all lanes get from LDS direct: M0 holds its address in bits 15:0 and its type in 18:16. */
export function loadLdsDirect(frame: Frame, when: Bool): Int {
  const { m0 } = frame;
  const [word = int(0)] = load(frame, { space: 'lds', address: m0.and(0xfffc), when }, 4);
  const item = word.shr(m0.field(0, 2).mul(8));
  const isShort = m0.bit(16);
  const unsigned = isShort.choose(item.field(0, 16), item.field(0, 8));
  const signed = isShort.choose(item.signedField(0, 16), item.signedField(0, 8));
  return m0.bit(17).choose(word, m0.bit(18).choose(signed, unsigned)).shownAs('lds[M0[15:0]]');
}

function accessOf({ space, address, when }: Location, bytes: number): Omit<MemoryAccess, 'kind'> {
  return { space, address: address.primitive, bytes, when: when?.primitive };
}

function issue(frame: Frame, access: MemoryAccess): Int[] {
  const effect = frame.effects.push(access) - 1;
  return Array.from({ length: Math.ceil(access.bytes / 4) }, (_, word) => {
    return new Int({ op: 'loaded', type: 'i32', effect, word }, 'old');
  });
}
