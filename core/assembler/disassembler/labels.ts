/** The names that a disassembly gives to addresses. */
import type { CodeObject, LoadRelocation, ObjectSymbol } from '../../object/code-object';
import { RelocationType } from '../../object/relocations';
import { RELOCATION_SPECIFIERS } from '../gas/expressions/operators';

export class Labels {
  private readonly byAddress = new Map<number, ObjectSymbol[]>();
  private readonly taken = new Set<string>();

  /** `implied` symbols are defined by a directive of their own, and need no label. */
  constructor(object: CodeObject, implied: (symbol: ObjectSymbol) => boolean) {
    const globalsFirst = object.symbols.toSorted(
      (a, b) => Number(a.binding === 'local') - Number(b.binding === 'local'),
    );
    for (const symbol of globalsFirst) if (!implied(symbol)) this.add(symbol);
    for (const { name, entry, descriptorAddress } of object.kernels) {
      if (this.taken.has(name) || descriptorAddress === undefined) continue;
      this.add({ name, address: entry, size: 0, type: 'function', binding: 'global' });
    }
  }

  at(address: number): readonly ObjectSymbol[] {
    return this.byAddress.get(address) ?? [];
  }

  /** The name of an address, which gets a label if it has none. */
  nameFor(address: number): string {
    const known = this.at(address).find((symbol) => !looksLikeOperand(symbol.name));
    return quoted(
      (known ?? this.add({ name: `.L${address.toString(16)}`, address, size: 0, type: 'none', binding: 'local' })).name,
    );
  }

  /** What a load-time relocation refers to, as an expression. */
  describe({ type, undefinedSymbol, addend }: LoadRelocation): string {
    const specifier = [...RELOCATION_SPECIFIERS].find(
      ([, known]) => known === type && known !== RelocationType.abs64,
    )?.[0];
    const suffix = specifier === undefined ? '' : `@${specifier}`;
    if (undefinedSymbol === undefined) return this.nameFor(Number(addend)) + suffix;
    return quoted(undefinedSymbol) + suffix + signed(Number(addend));
  }

  /** The lines that define the labels at an address. */
  define(address: number): string[] {
    return this.at(address).flatMap(({ name, type, binding, size }) => {
      const label = quoted(name);
      const declarations = [
        ...(binding === 'local' ? [] : [`\t${binding === 'weak' ? '.weak' : '.globl'} ${label}`]),
        ...(type === 'function' || type === 'object' ? [`\t.type ${label},@${type}`] : []),
        ...(type === 'kernelCode' ? [`\t.amdgpu_hsa_kernel ${label}`] : []),
        ...(size > 0 ? [`\t.size ${label}, ${size}`] : []),
      ];
      return [...(declarations.length > 0 ? ['', ...declarations] : []), `${label}:`];
    });
  }

  /** In ascending order. */
  addresses(): number[] {
    return [...this.byAddress.keys()].sort((a, b) => a - b);
  }

  /** Files that were linked together may each have had a local symbol of one name. */
  private add(symbol: ObjectSymbol): ObjectSymbol {
    let { name } = symbol;
    while (this.taken.has(name)) name = `${symbol.name}.${this.taken.size}${name.slice(symbol.name.length)}`;
    this.taken.add(name);
    const added = { ...symbol, name };
    const others = this.byAddress.get(symbol.address);
    if (others === undefined) this.byAddress.set(symbol.address, [added]);
    else others.push(added);
    return added;
  }
}

export function quoted(name: string): string {
  return /^[A-Za-z_.$][\w.$]*$/.test(name) && name !== '.'
    ? name
    : `"${name.replace(/["\\\p{C}\p{Zl}\p{Zp}]/gu, '_')}"`;
}

/** To append to an expression. */
export function signed(offset: number): string {
  if (offset === 0) return '';
  return offset < 0 ? String(offset) : `+${offset}`;
}

function looksLikeOperand(name: string): boolean {
  return /^(?:(?:[sva]|acc|ttmp)\d*|vcc\w*|exec\w*|scc|m0|null|off)$/.test(name);
}
