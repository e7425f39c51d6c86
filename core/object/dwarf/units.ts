/** The trees of `.debug_info`. A unit's entries are found when first asked for, and attributes when they are read. */
import { partitionPoint } from '../../support/partition-point';
import { Attribute } from './constants';
import { Cursor, type Sections } from './cursor';
import { type Format, type FormValue, IMPLICIT_CONSTANT, numberOfForm, readForm, textOfForm } from './forms';

interface Abbreviation {
  readonly tag: number;
  readonly hasChildren: boolean;
  readonly attributes: readonly { readonly name: number; readonly form: number; readonly constant?: FormValue }[];
}

const FULL_UNIT = 1;
const PARTIAL_UNIT = 3;

/** Bounds whatever walks a tree by recursion. */
const DEEPEST_ENTRY = 500;

/** An instance refers to its abstract origin, and that to a declaration. Only damage makes the chain much longer. */
const LONGEST_ORIGIN_CHAIN = 8;

/** Type units and skeletons are left out. */
export function readUnits(sections: Sections): readonly Unit[] {
  const units: Unit[] = [];
  for (const cursor = Cursor.in(sections, '.debug_info'); !cursor.isAtEnd; ) {
    const { offset } = cursor;
    const { body, offsetSize } = cursor.unit();
    const version = body.unsigned(2);
    if (version < 2 || version > 5) body.fail(`DWARF version ${version} is not supported`);
    const type = version === 5 ? body.byte() : FULL_UNIT;
    const leadingAddressSize = version === 5 ? body.byte() : undefined;
    const abbreviations = Cursor.in(sections, '.debug_abbrev', body.unsigned(offsetSize));
    const addressSize = leadingAddressSize ?? body.byte();
    if (addressSize !== 4 && addressSize !== 8) body.fail(`an address can't have ${addressSize} bytes`);
    if (type !== FULL_UNIT && type !== PARTIAL_UNIT) continue;
    units.push(new Unit(sections, offset, { version, offsetSize, addressSize }, body, abbreviations, units));
  }
  return units;
}

export class Unit {
  readonly root: Entry;
  private readonly abbreviations: ReadonlyMap<number, Abbreviation>;
  private entries: Map<number, Entry> | undefined;

  constructor(
    readonly sections: Sections,
    readonly offset: number,
    readonly format: Format,
    private readonly body: Cursor,
    abbreviations: Cursor,
    private readonly all: readonly Unit[],
  ) {
    this.abbreviations = readAbbreviations(abbreviations);
    this.root = this.readEntry(body, undefined) ?? body.fail('a unit is empty');
  }

  /** Every entry, parents before their children. The root has its children only after this. */
  allEntries(): ReadonlyMap<number, Entry> {
    this.entries ??= this.readTree();
    return this.entries;
  }

  /** `offset` counts from the start of the section, and may lie in another unit. */
  entryAt(offset: number): Entry {
    const unit = this.all[partitionPoint(this.all.length, (index) => (this.all[index]?.offset ?? 0) <= offset) - 1];
    return unit?.allEntries().get(offset) ?? this.body.at(offset).fail('a reference leads to no entry');
  }

  addressAt(index: number): number {
    return this.tableEntry('.debug_addr', Attribute.addressesBase, index, this.format.addressSize);
  }

  textAt(index: number): string | undefined {
    const value = this.tableEntry('.debug_str_offsets', Attribute.stringOffsetsBase, index, this.format.offsetSize);
    return textOfForm(this.sections, { kind: 'stringOffset', value });
  }

  /** One number of a table whose start an attribute of the root gives. */
  tableEntry(section: string, baseAttribute: number, index: number, size: number): number {
    return Cursor.in(this.sections, section, (this.root.number(baseAttribute) ?? 0) + index * size).unsigned(size);
  }

  readAttributes(cursor: Cursor, { attributes }: Abbreviation, into?: Map<number, FormValue>): void {
    for (const { name, form, constant } of attributes) {
      const value = constant ?? readForm(cursor, form, this.format);
      into?.set(name, value);
    }
  }

  private readTree(): Map<number, Entry> {
    const entries = new Map<number, Entry>();
    const cursor = this.body.at(this.body.offset);
    const open = this.root.hasChildren ? [this.root] : [];
    this.root.children.length = 0;
    for (let parent = open.at(-1); parent && !cursor.isAtEnd; parent = open.at(-1)) {
      const entry = this.readEntry(cursor, parent);
      if (!entry) {
        open.pop();
        continue;
      }
      entries.set(entry.offset, entry);
      parent.children.push(entry);
      if (entry.hasChildren && open.push(entry) > DEEPEST_ENTRY) cursor.fail('entries are nested too deeply');
    }
    return entries;
  }

  /** Undefined at the end of a list of children. */
  private readEntry(cursor: Cursor, parent: Entry | undefined): Entry | undefined {
    const { offset } = cursor;
    const code = cursor.uleb128();
    if (code === 0) return undefined;
    const abbreviation = this.abbreviations.get(code) ?? cursor.fail(`unknown abbreviation ${code}`);
    const entry = new Entry(this, offset, parent, abbreviation, cursor.at(cursor.offset));
    this.readAttributes(cursor, abbreviation);
    return entry;
  }
}

export class Entry {
  readonly children: Entry[] = [];
  private attributes: Map<number, FormValue> | undefined;

  constructor(
    readonly unit: Unit,
    readonly offset: number,
    readonly parent: Entry | undefined,
    private readonly abbreviation: Abbreviation,
    private readonly start: Cursor,
  ) {}

  get tag(): number {
    return this.abbreviation.tag;
  }

  get hasChildren(): boolean {
    return this.abbreviation.hasChildren;
  }

  get name(): string | undefined {
    return this.holderOf(Attribute.name).text(Attribute.name);
  }

  /** This entry, then the abstract one that it is an instance of, then the declaration that this completes. */
  get origins(): Entry[] {
    const chain: Entry[] = [this];
    for (const entry of chain) {
      const origin = entry.reference(Attribute.abstractOrigin) ?? entry.reference(Attribute.specification);
      if (origin && chain.push(origin) > LONGEST_ORIGIN_CHAIN) this.start.fail('an entry is its own origin');
    }
    return chain;
  }

  has(attribute: number): boolean {
    return this.abbreviation.attributes.some(({ name }) => name === attribute);
  }

  /** The entry that states an attribute which this one may inherit. */
  holderOf(attribute: number): Entry {
    return this.has(attribute) ? this : (this.origins.find((entry) => entry.has(attribute)) ?? this);
  }

  value(attribute: number): FormValue | undefined {
    if (!this.has(attribute)) return undefined;
    if (!this.attributes) {
      this.attributes = new Map();
      this.unit.readAttributes(this.start, this.abbreviation, this.attributes);
    }
    return this.attributes.get(attribute);
  }

  number(attribute: number): number | undefined {
    const value = this.value(attribute);
    return value?.kind === 'addressIndex' ? this.unit.addressAt(value.value) : numberOfForm(value);
  }

  text(attribute: number): string | undefined {
    const value = this.value(attribute);
    return value?.kind === 'stringIndex' ? this.unit.textAt(value.value) : textOfForm(this.unit.sections, value);
  }

  reference(attribute: number): Entry | undefined {
    const value = this.value(attribute);
    if (value?.kind === 'unitReference') return this.unit.entryAt(this.unit.offset + value.value);
    return value?.kind === 'sectionReference' ? this.unit.entryAt(value.value) : undefined;
  }
}

function readAbbreviations(cursor: Cursor): Map<number, Abbreviation> {
  const abbreviations = new Map<number, Abbreviation>();
  for (let code = cursor.uleb128(); code !== 0; code = cursor.uleb128()) {
    const [tag, hasChildren] = [cursor.uleb128(), cursor.byte() !== 0];
    const attributes: Abbreviation['attributes'][number][] = [];
    for (;;) {
      const [name, form] = [cursor.uleb128(), cursor.uleb128()];
      if (name === 0 && form === 0) break;
      const value = form === IMPLICIT_CONSTANT ? cursor.bigLeb128('signed') : undefined;
      attributes.push({ name, form, constant: value === undefined ? undefined : { kind: 'integer', value } });
    }
    abbreviations.set(code, { tag, hasChildren, attributes });
  }
  return abbreviations;
}
