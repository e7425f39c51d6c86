import type { SourceSymbol } from '../../assembler/assembly';
import { describeInteger } from '../explain/number';
import type { Cursor } from '../source/source-model';
import type { Completion } from './completion';

/** More than this would take longer to send and to sort than to type. */
const MOST_SYMBOLS = 500;

/** The program's own names. Of very many, it offers the nearest that contain what has been typed. */
export class NameOffer {
  isPartial = false;

  constructor(
    private readonly cursor: Cursor,
    private readonly typed: string,
  ) {}

  /** Preprocessor macros count as variables. */
  symbols(only?: SourceSymbol['kind']): Completion[] {
    const { model } = this.cursor;
    const all = [...model.assembly.symbols.values()].filter(({ kind }) => kind === (only ?? kind));
    const assembled = this.narrow(all).map(({ name, kind, value }) => ({
      text: name,
      kind,
      description: kind === 'variable' && value !== undefined ? describeInteger(value) : undefined,
    }));
    const defines = only === 'label' ? [] : model.allFiles.flatMap((file) => [...file.defines.keys()]);
    return [...assembled, ...defines.map((text): Completion => ({ text, kind: 'variable' }))];
  }

  private narrow(symbols: SourceSymbol[]): SourceSymbol[] {
    if (symbols.length <= MOST_SYMBOLS) return symbols;
    this.isPartial = true;
    const { file, line } = this.cursor;
    const typed = this.typed.toLowerCase();
    const distanceOf = ({ range }: SourceSymbol): number =>
      range?.file === file.path ? Math.abs(range.line - line) : 0;
    return symbols
      .filter(({ name }) => name.toLowerCase().includes(typed))
      .map((symbol) => ({ symbol, distance: distanceOf(symbol) }))
      .sort((one, other) => one.distance - other.distance)
      .slice(0, MOST_SYMBOLS)
      .map(({ symbol }) => symbol);
  }
}
