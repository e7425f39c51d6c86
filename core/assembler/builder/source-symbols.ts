/** The builder's symbols as the editor, the debugger and the linker see them. */
import type { ModuleSymbol } from '../../object/module';
import type { SourceSymbol } from '../assembly';
import { SourceFault } from './fault';
import { siteOf } from './place';
import type { CodeEntry } from './placed-instruction';
import { type ProgramSymbol, type Resolved, resolveValue } from './symbol';

export function sourceSymbol(symbol: ProgramSymbol, instructions: () => readonly CodeEntry[]): SourceSymbol {
  const value = numberOf(symbol);
  return {
    name: symbol.name,
    kind: symbol.section === undefined ? 'variable' : 'label',
    value,
    range: symbol.place && siteOf(symbol.place),
    instructionIndex: symbol.section?.indexOf(symbol.entryIndex),
    valueAt(index) {
      const sequence = instructions()[index]?.sequence ?? Infinity;
      let definition = symbol;
      while (definition.previous !== undefined && definition.sequence > sequence) definition = definition.previous;
      return definition === symbol ? value : numberOf(definition);
    },
  };
}

/** Nothing for a variable whose value is neither a number nor a place in this file. */
export function moduleSymbol(symbol: ProgramSymbol): ModuleSymbol | undefined {
  const { name, size, type, visibility } = symbol;
  const common = { name, size, type, visibility, binding: symbol.binding ?? 'local' };
  if (!symbol.isDefined)
    return { ...common, section: 'undefined', value: 0n, binding: symbol.binding === 'weak' ? 'weak' : 'global' };
  const known = locationOf(symbol);
  if (known === undefined) return undefined;
  const label = known.symbol;
  return {
    ...common,
    type: type === 'none' ? (label?.type ?? type) : type,
    size: size || (label?.size ?? 0),
    section: label?.section ?? 'absolute',
    value: known.addend + BigInt(label?.offset ?? 0),
  };
}

function numberOf(symbol: ProgramSymbol): bigint | undefined {
  const known = locationOf(symbol);
  return known && known.addend + BigInt(known.symbol?.address ?? 0);
}

/** A variable without a value is an error only where it is used. */
function locationOf(symbol: ProgramSymbol): Resolved | undefined {
  if (symbol.value === undefined) return { symbol, addend: 0n };
  try {
    const resolved = resolveValue(symbol.value);
    return resolved.base === undefined && resolved.symbol?.isDefined !== false ? resolved : undefined;
  } catch (fault) {
    if (fault instanceof SourceFault) return undefined;
    throw fault;
  }
}
