/** What names mean while a file is read: its own symbols, numeric labels, and the symbols that LLVM predefines. */
import type { Target, TargetId } from '../../../isa/target';
import { SourceFault } from '../../builder/fault';
import type { Place } from '../../builder/place';
import type { ProgramBuilder } from '../../builder/program-builder';
import type { SectionBuffer } from '../../builder/section';
import { BAD_VALUE, ProgramSymbol } from '../../builder/symbol';
import { includeRegisters } from '../../register-extents';
import { isDigit } from '../source/characters';
import { type Expression, tryConstant, valueOf, withOffsetsJoined } from './expression';
import type { Scope } from './parser';

const NEXT_FREE_VGPR = '.amdgcn.next_free_vgpr';
const NEXT_FREE_SGPR = '.amdgcn.next_free_sgpr';

/** Names from version 2 code objects. Files test for them with `.ifdef`, so they have a value without being defined. */
const OLDER_NAMES = new Map([
  ['.option.machine_version_major', '.amdgcn.gfx_generation_number'],
  ['.option.machine_version_minor', '.amdgcn.gfx_generation_minor'],
  ['.option.machine_version_stepping', '.amdgcn.gfx_generation_stepping'],
  ['.kernel.vgpr_count', NEXT_FREE_VGPR],
  ['.kernel.sgpr_count', NEXT_FREE_SGPR],
]);

/** The operands of `s_version`. */
const MICROCODE_VERSIONS = new Map([
  ['UC_VERSION_GFX7', 0n],
  ['UC_VERSION_GFX10', 4n],
  ['UC_VERSION_GFX11', 6n],
  ['UC_VERSION_GFX12', 9n],
  ['UC_VERSION_W64_BIT', 0x2000n],
  ['UC_VERSION_W32_BIT', 0x4000n],
  ['UC_VERSION_MDP_BIT', 0x8000n],
]);

export class SymbolScope implements Scope {
  private readonly predefined: Map<string, bigint>;
  /** For each number, the last label and the one that comes next. */
  private readonly numericLabels = new Map<string, { last: ProgramSymbol | undefined; next: ProgramSymbol }>();
  /** How many instructions of each section the two register counts include. */
  private readonly counted = new Map<SectionBuffer, number>();

  constructor(private readonly builder: ProgramBuilder) {
    const [major = 0, minor = 0, stepping = 0] = versionOf(builder.machine.target);
    this.predefined = new Map([
      ['.amdgcn.gfx_generation_number', BigInt(major)],
      ['.amdgcn.gfx_generation_minor', BigInt(minor)],
      ['.amdgcn.gfx_generation_stepping', BigInt(stepping)],
      [NEXT_FREE_VGPR, 0n],
      [NEXT_FREE_SGPR, 0n],
      ...MICROCODE_VERSIONS,
    ]);
  }

  get targetId(): TargetId {
    return this.builder.targetId;
  }

  lookUp(name: string): Expression {
    return this.numberFor(name) ?? { kind: 'symbol', symbol: this.symbolFor(name) };
  }

  /** The value of a name that an instruction's operand can treat as a number. */
  numberFor(name: string): bigint | undefined {
    const symbol = this.builder.symbols.get(name);
    if (typeof symbol?.value === 'bigint') return symbol.value;
    if (symbol?.value !== undefined) return tryConstant({ kind: 'symbol', symbol }, 'operand');
    if (symbol?.section !== undefined) return undefined;
    const current = OLDER_NAMES.get(name) ?? name;
    if (current === NEXT_FREE_VGPR || current === NEXT_FREE_SGPR) this.countRegisters();
    return this.predefined.get(current);
  }

  isDefined(name: string): boolean {
    return this.builder.symbols.get(name)?.isDefined === true || this.predefined.has(name);
  }

  assign(name: string, expression: Expression, place: Place | undefined): void {
    if (name !== NEXT_FREE_VGPR && name !== NEXT_FREE_SGPR) {
      this.builder.setVariable(name, valueOf(withOffsetsJoined(expression)), place);
      return;
    }
    if (typeof expression !== 'bigint') throw new SourceFault('syntax/expression', `${name} must be set to a number`);
    this.countRegisters();
    this.predefined.set(name, expression);
  }

  assignBadValue(name: string, place: Place): void {
    if (this.builder.symbols.get(name)?.section === undefined) this.builder.setVariable(name, BAD_VALUE, place);
  }

  resetRegisterCounts(): void {
    for (const name of [NEXT_FREE_VGPR, NEXT_FREE_SGPR]) this.assign(name, 0n, undefined);
  }

  defineLabel(name: string, place: Place): ProgramSymbol {
    const numeric = isDigit(name.charCodeAt(0)) && /^\d+$/.test(name) ? this.numericLabel(name) : undefined;
    const symbol = numeric?.next ?? this.builder.symbolNamed(name);
    this.builder.defineLabel(symbol, place);
    if (numeric !== undefined) Object.assign(numeric, { last: symbol, next: new ProgramSymbol(`${name}f`, true) });
    return symbol;
  }

  private symbolFor(name: string): ProgramSymbol {
    if (name === '.') {
      const here = new ProgramSymbol(name, true);
      this.builder.defineLabel(here, undefined);
      return here;
    }
    if (!isDigit(name.charCodeAt(0)) || !/^\d+[bf]$/.test(name)) return this.builder.symbolNamed(name);
    const number = name.slice(0, -1);
    const { last, next } = this.numericLabel(number);
    if (name.endsWith('f')) return next;
    if (last === undefined)
      throw new SourceFault('syntax/undefined-symbol', `no label ${number}: comes before ${name}`);
    return last;
  }

  private numericLabel(number: string): { last: ProgramSymbol | undefined; next: ProgramSymbol } {
    const labels = this.numericLabels.get(number) ?? { last: undefined, next: new ProgramSymbol(`${number}f`, true) };
    this.numericLabels.set(number, labels);
    return labels;
  }

  /** Few files read these counts, so they are brought up to date only then. */
  private countRegisters(): void {
    const { target } = this.builder.machine;
    const counts = {
      vgprs: Number(this.predefined.get(NEXT_FREE_VGPR)),
      sgprs: Number(this.predefined.get(NEXT_FREE_SGPR)),
    };
    for (const section of this.builder.sections.values()) {
      for (let row = this.counted.get(section) ?? 0; row < section.code.length; row++) {
        includeRegisters(counts, section.instructionIn(row), target);
      }
      this.counted.set(section, section.code.length);
    }
    this.predefined.set(NEXT_FREE_VGPR, BigInt(counts.vgprs)).set(NEXT_FREE_SGPR, BigInt(counts.sgprs));
  }
}

/** Major, minor and stepping: gfx90a is 9, 0, 10. A generic target has those of its oldest member. */
export function versionOf({ name }: Target): number[] {
  const [, major, minor = '0', stepping = '0'] =
    /^gfx(\d+)(\d)(\w)$/.exec(name) ?? /^gfx(\d+)(?:-(\d))?/.exec(name) ?? [];
  const isOldestMemberGfx1103 = name === 'gfx11-generic';
  return [Number(major), Number(minor), isOldestMemberGfx1103 ? 3 : Number.parseInt(stepping, 16)];
}
