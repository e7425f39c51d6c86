import { countOrNone, hex } from '../../support/wording';
import { type Field, parseField, readField, writeField } from '../formats/field';
import { type Encoding, modifierNamed, type OperandSpec } from '../opcode';
import { refuse } from '../refusal';
import type { Statement, WrittenOperand } from '../statement';
import { type Family, getField, setField, writtenWithRole } from './family';
import { addressEntries, addressLength, DIMENSIONS } from './image-address';

const GATHERED_TEXELS = 4;

/** Older assemblers had no tuples of 5 to 7 registers, so such an address may still be written as 8. */
const PADDED_ADDRESS = { shortest: 5, length: 8 };

export const IMAGE: Family = {
  takesList: (spec, target) => spec.role === 'vaddr' && target.limits.separateImageAddresses > 0,

  registerCount(spec, encoding) {
    if (spec.role === 'vdst' || spec.role === 'data0') return dataLength(spec, encoding);
    return spec.role === 'vaddr' && knowsAddressLength(encoding) ? addressLength(encoding) : undefined;
  },

  allowsCount(spec, encoding, count) {
    if (spec.role !== 'vaddr') return false;
    if (!knowsAddressLength(encoding)) return count >= spec.counts[64] && count <= longestUnknownAddress(encoding);
    const length = addressLength(encoding);
    return count === PADDED_ADDRESS.length && length >= PADDED_ADDRESS.shortest && length < count;
  },

  explain(spec) {
    if (spec.role === 'vaddr') return 'its length follows from the instruction, dim and a16';
    return spec.role === 'vdst' || spec.role === 'data0' ? 'its length follows from dmask, d16 and tfe' : undefined;
  },

  extraWords: (encoding) => (encoding.opcode.layout.fields.has('nsa') ? getField(encoding, 'nsa') : 0),

  read(spec, encoding) {
    if (spec.role !== 'vaddr' || !isListed(encoding)) return undefined;
    const registers = addressEntries(encoding).map((count, entry) => ({
      index: readField(entryField(encoding, entry), encoding.words),
      count,
    }));
    return { kind: 'vectorList', registers };
  },

  finish(encoding, placed, statement) {
    checkMaskAndDimension(encoding, statement);
    const address = writtenWithRole(placed, 'vaddr');
    if (address?.value.kind === 'vectorList') writeAddressList(encoding, address, address.value.registers);
    else if (address !== undefined && isListed(encoding)) refuseAddress(encoding, address);
  },
};

/** gfx9 takes the dimension from the descriptor, so the instruction doesn't say how long its address is. */
function knowsAddressLength({ opcode }: Encoding): boolean {
  return opcode.layout.fields.has('dim');
}

function longestUnknownAddress(encoding: Encoding): number {
  const longest = Math.max(...DIMENSIONS.map((_, dim) => addressLength({ ...encoding, modifiers: { dim } })));
  return longest > PADDED_ADDRESS.length ? 16 : longest >= PADDED_ADDRESS.shortest ? PADDED_ADDRESS.length : 4;
}

function isGather(spec: OperandSpec | undefined): boolean {
  return spec?.role === 'vdst' && spec.counts[64] === GATHERED_TEXELS;
}

function dataLength(spec: OperandSpec, { opcode, modifiers }: Encoding): number | undefined {
  if (modifierNamed(opcode, 'dmask') === undefined) return undefined;
  const channels = (modifiers.dmask ?? 0).toString(2).replaceAll('0', '').length;
  const values = isGather(spec) ? GATHERED_TEXELS : Math.max(channels, 1);
  return (modifiers.d16 ? Math.ceil(values / 2) : values) + (modifiers.tfe ?? 0);
}

function isListed(encoding: Encoding): boolean {
  const { fields } = encoding.opcode.layout;
  return fields.has('nsa') ? getField(encoding, 'nsa') > 0 : fields.has('vaddr1') && addressLength(encoding) > 1;
}

/** Where the format has no fields for them, entries after the first fill extra words, a byte each. */
function entryField({ opcode: { layout } }: Encoding, entry: number): Field {
  const name = entry === 0 ? 'vaddr' : `vaddr${entry}`;
  const low = layout.wordCount * 32 + (entry - 1) * 8;
  return layout.fields.get(name) ?? parseField(`${name}=${low + 7}:${low}`);
}

/** The fields of all the entries of a listed address. */
export function addressFields(encoding: Encoding): Field[] {
  return isListed(encoding) ? addressEntries(encoding).map((_, entry) => entryField(encoding, entry)) : [];
}

function writeAddressList(
  encoding: Encoding,
  address: WrittenOperand,
  registers: readonly { index: number; count: number }[],
): void {
  const entries = addressEntries(encoding);
  if (entries.join() !== registers.map(({ count }) => count).join()) refuseAddress(encoding, address);
  if (encoding.opcode.layout.fields.has('nsa')) setField(encoding, 'nsa', Math.ceil((entries.length - 1) / 4));
  registers.forEach(({ index }, entry) => writeField(entryField(encoding, entry), encoding.words, index));
}

function refuseAddress(encoding: Encoding, address: WrittenOperand): never {
  let next = 0;
  const example = addressEntries(encoding).map((count) => {
    next += count;
    return count === 1 ? `v${next - 1}` : `v[${next - count}:${next - 1}]`;
  });
  const needed = countOrNone(next, 'address register');
  return refuse(address, 'width', `with this dim and a16 it takes ${needed}, listed as in [${example.join(', ')}]`);
}

function checkMaskAndDimension({ opcode, modifiers }: Encoding, statement: Statement): void {
  const { mnemonic } = opcode;
  const dmask = modifiers.dmask ?? 0;
  const spanOf = (name: string): Statement['mnemonicSpan'] =>
    statement.modifiers.find((modifier) => modifier.name === name) ?? statement.mnemonicSpan;
  const [narrow, wide] = mnemonic.includes('cmpswap') ? [0x3, 0xf] : [0x1, 0x3];
  const isSingleWithStatus = dmask === 0x1 && modifiers.tfe === 1;
  if (opcode.access === 'atomic' && dmask !== narrow && dmask !== wide && !isSingleWithStatus) {
    refuse(
      spanOf('dmask'),
      'modifier',
      `${mnemonic} needs dmask:${hex(narrow)} for 32 bits or dmask:${hex(wide)} for 64`,
    );
  }
  if (mnemonic.includes('gather4') && (dmask === 0 || (dmask & (dmask - 1)) !== 0)) {
    refuse(spanOf('dmask'), 'modifier', `${mnemonic} gathers one channel, so dmask must have exactly one bit set`);
  }
  if (mnemonic.includes('msaa') && !DIMENSIONS[modifiers.dim ?? 0]?.name.includes('MSAA')) {
    refuse(spanOf('dim'), 'modifier', `${mnemonic} needs dim:2D_MSAA or dim:2D_MSAA_ARRAY`);
  }
}
