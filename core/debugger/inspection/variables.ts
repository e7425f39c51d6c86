/** Values as a tree that a front end opens level by level. */
import { UserError } from '../../support/errors';
import { isActive } from '../execution/exec-mask';
import { evaluate } from '../expression/evaluate';
import { formatLocation, formatValue, type Style, typeName } from '../expression/format';
import { asPointer } from '../expression/operators';
import { extentOf, isRegister, type Value } from '../expression/value';
import type { Page, ValueView, VariableView } from '../model';
import { elementItem, type Item, laneItem, memberItem } from './items';
import type { WaveScope } from './wave-scope';

/** Makes a scope anew each time, since the focused lane may have changed. */
export type ScopeSource = () => WaveScope;

interface Container {
  readonly scope: ScopeSource;
  readonly length: number;
  readonly isIndexed: boolean;
  itemAt(index: number): Item | undefined;
  /** The rows that were handed out, by name. */
  readonly shown: Map<string, Item>;
}

type Parts = Pick<Container, 'length' | 'isIndexed' | 'itemAt'>;

/** For front ends that ask for all of a large buffer at once. */
const LONGEST_PAGE = 10_000;

export class Variables {
  private readonly containers = new Map<number, Container>();
  private lastReference = 0;

  /** References last until waves move. */
  clear(): void {
    this.containers.clear();
  }

  referenceTo(scope: ScopeSource, items: readonly Item[]): number {
    return this.register(scope, listOf(items));
  }

  /** Throws if the item can't be evaluated. */
  view(source: ScopeSource, item: Item, style: Style): ValueView & { readonly isReadOnly: boolean } {
    const scope = source();
    const value = evaluate(item.expression, scope);
    // A variable is read only now, which may show that it depends on the lane.
    const text = formatValue(value, scope, style);
    const parts = partsOf(item, value, scope);
    const isInactive = item.lane !== undefined && !isActive(scope.wave, item.lane);
    return {
      text: `${text}${isInactive ? ' (inactive)' : ''}`,
      type: typeName(value),
      reference: parts ? this.register(source, parts) : 0,
      length: parts?.isIndexed ? parts.length : undefined,
      memoryReference: memoryReferenceOf(value, scope),
      isReadOnly: !isSettable(value),
    };
  }

  list(reference: number, { filter, start = 0, count = 0 }: Page, style: Style): VariableView[] {
    const container = this.containerOf(reference);
    if (filter !== undefined && container.isIndexed !== (filter === 'indexed')) return [];
    const length = Math.min(count || LONGEST_PAGE, LONGEST_PAGE, Math.max(0, container.length - start));
    const items = Array.from({ length }, (_, offset) => container.itemAt(start + offset) ?? []).flat();
    return items.map((item) => {
      container.shown.set(item.name, item);
      return { name: item.name, expression: item.text, ...this.viewOrError(container.scope, item, style) };
    });
  }

  find(reference: number, name: string): { readonly scope: ScopeSource; readonly item: Item } {
    const container = this.containerOf(reference);
    if (!container.shown.has(name)) this.list(reference, {}, 'brief');
    const item = container.shown.get(name);
    if (!item) throw new UserError(`there is no variable '${name}' here`);
    return { scope: container.scope, item };
  }

  private viewOrError(scope: ScopeSource, item: Item, style: Style): Omit<VariableView, 'name' | 'expression'> {
    try {
      return this.view(scope, item, style);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { text: `<${error.message}>`, reference: 0, isReadOnly: true };
    }
  }

  private register(scope: ScopeSource, parts: Parts): number {
    this.containers.set(++this.lastReference, { ...parts, scope, shown: new Map() });
    return this.lastReference;
  }

  private containerOf(reference: number): Container {
    const container = this.containers.get(reference);
    if (!container) throw new UserError(`variables reference ${reference} is not one of this stop`);
    return container;
  }
}

function listOf(items: readonly Item[]): Parts {
  return { length: items.length, isIndexed: false, itemAt: (index) => items[index] };
}

function isSettable(value: Value): boolean {
  const isSingle = value.kind === 'typed' ? value.numberType !== undefined : value.kind === 'number';
  return isSingle && extentOf(value) !== undefined;
}

/** Whatever differs between lanes opens to its lanes. */
function partsOf(item: Item, value: Value, scope: WaveScope): Parts | undefined {
  const parts = value.kind === 'typed' ? value.parts : undefined;
  if (typeof parts === 'number') return { length: parts, isIndexed: true, itemAt: (i) => elementItem(item, i) };
  if (parts) return listOf(parts.map((name) => memberItem(item, name)));
  if (value.kind === 'array') return { length: value.length, isIndexed: true, itemAt: (i) => elementItem(item, i) };
  if (value.kind === 'record') return listOf([...value.fields.keys()].map((name) => memberItem(item, name)));
  if (scope.dependsOnLane) {
    return { length: scope.debuggee.grid.waveSize, isIndexed: false, itemAt: (lane) => laneItem(item, lane) };
  }
  return value.kind === 'pointer' ? listOf([elementItem(item, 0)]) : undefined;
}

/** Where a value is in memory; for a register or a pointer, where it points. */
function memoryReferenceOf(value: Value, scope: WaveScope): string | undefined {
  const pointer = asPointer(value);
  if (pointer) return formatLocation(pointer.target);
  const location = extentOf(value)?.location;
  if (location && !isRegister(location)) return formatLocation(location);
  const address = value.kind === 'number' && value.type === 'u64' ? BigInt(value.value) : undefined;
  return address && scope.describeAddress(address) ? formatLocation({ space: 'global', address }) : undefined;
}
