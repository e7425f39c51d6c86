/** Attributes that depend on the address: the ranges of a scope, and the locations of a variable. */
import { Attribute } from './constants';
import { Cursor } from './cursor';
import { numberOfForm } from './forms';
import type { Entry, Unit } from './units';

export interface AddressRange {
  readonly start: number;
  readonly end: number;
}

export interface LocationRange extends AddressRange {
  readonly expression: Uint8Array;
}

interface ListKind {
  readonly section: string;
  readonly oldSection: string;
  readonly baseAttribute: number;
  /** By their codes. */
  readonly records: readonly RecordKind[];
  readonly hasExpressions: boolean;
}

type RecordKind =
  | 'end'
  | 'baseIndex'
  | 'indexPair'
  | 'indexLength'
  | 'offsetPair'
  | 'default'
  | 'base'
  | 'addressPair'
  | 'addressLength';

const RANGES: ListKind = {
  section: '.debug_rnglists',
  oldSection: '.debug_ranges',
  baseAttribute: Attribute.rangeListsBase,
  records: ['end', 'baseIndex', 'indexPair', 'indexLength', 'offsetPair', 'base', 'addressPair', 'addressLength'],
  hasExpressions: false,
};

const LOCATIONS: ListKind = {
  section: '.debug_loclists',
  oldSection: '.debug_loc',
  baseAttribute: Attribute.locationListsBase,
  records: RANGES.records.toSpliced(RANGES.records.indexOf('base'), 0, 'default'),
  hasExpressions: true,
};

const EVERYWHERE: AddressRange = { start: 0, end: Number.POSITIVE_INFINITY };

export function holds({ start, end }: AddressRange, address: number): boolean {
  return start <= address && address < end;
}

/** In address order, without those that are empty. */
export function rangesOf(entry: Entry): AddressRange[] {
  const start = entry.number(Attribute.lowPc) ?? 0;
  const high = entry.number(Attribute.highPc) ?? 0;
  const isLength = !entry.value(Attribute.highPc)?.kind.startsWith('address');
  const ranges = entry.has(Attribute.ranges)
    ? readList(entry, Attribute.ranges, RANGES)
    : [{ start, end: isLength ? start + high : high }];
  return ranges.filter((range) => range.start < range.end).sort((left, right) => left.start - right.start);
}

/** The first that holds an address applies there. A single expression has a range without end. */
export function locationsOf(entry: Entry, attribute: number): LocationRange[] {
  const value = entry.value(attribute);
  if (value === undefined) return [];
  if (value.kind === 'block') return [{ ...EVERYWHERE, expression: value.bytes }];
  const isDefault = ({ end }: AddressRange): number => Number(end === EVERYWHERE.end);
  return readList(entry, attribute, LOCATIONS).sort((left, right) => isDefault(left) - isDefault(right));
}

function readList(entry: Entry, attribute: number, kind: ListKind): LocationRange[] {
  const { unit } = entry;
  const value = entry.value(attribute);
  let offset = numberOfForm(value) ?? 0;
  if (unit.format.version < 5) return readOldList(Cursor.in(unit.sections, kind.oldSection, offset), unit, kind);
  if (value?.kind === 'listIndex') {
    const base = unit.root.number(kind.baseAttribute) ?? 0;
    offset = base + unit.tableEntry(kind.section, kind.baseAttribute, offset, unit.format.offsetSize);
  }

  const cursor = Cursor.in(unit.sections, kind.section, offset);
  const list: LocationRange[] = [];
  let base = unit.root.number(Attribute.lowPc) ?? 0;
  for (;;) {
    const record = kind.records[cursor.byte()] ?? cursor.fail('unknown kind of list entry');
    if (record === 'end') return list;
    if (record === 'baseIndex') base = unit.addressAt(cursor.uleb128());
    else if (record === 'base') base = cursor.unsigned(unit.format.addressSize);
    else {
      const range = readRange(cursor, record, unit, base);
      list.push({ ...range, expression: cursor.bytes(kind.hasExpressions ? cursor.uleb128() : 0) });
    }
  }
}

function readRange(cursor: Cursor, record: RecordKind, unit: Unit, base: number): AddressRange {
  if (record === 'default') return EVERYWHERE;
  if (record === 'offsetPair') return { start: base + cursor.uleb128(), end: base + cursor.uleb128() };
  const readAddress = (): number =>
    record.startsWith('index') ? unit.addressAt(cursor.uleb128()) : cursor.unsigned(unit.format.addressSize);
  const start = readAddress();
  return { start, end: record.endsWith('Length') ? start + cursor.uleb128() : readAddress() };
}

/** Pairs of addresses: two zeros end the list, and a start of all ones sets the base. */
function readOldList(cursor: Cursor, { format, root }: Unit, kind: ListKind): LocationRange[] {
  const list: LocationRange[] = [];
  let base = root.number(Attribute.lowPc) ?? 0;
  for (;;) {
    const setsBase = cursor
      .at(cursor.offset)
      .bytes(format.addressSize)
      .every((byte) => byte === 0xff);
    const [start, end] = [cursor.unsigned(format.addressSize), cursor.unsigned(format.addressSize)];
    if (start === 0 && end === 0) return list;
    if (setsBase) {
      base = end;
      continue;
    }
    const expression = cursor.bytes(kind.hasExpressions ? cursor.unsigned(2) : 0);
    list.push({ start: base + start, end: base + end, expression });
  }
}
