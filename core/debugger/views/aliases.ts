/** What the source calls registers: `sum` where it writes `v[sum]`, or the name of an SP3 variable. */
import { type RegisterRange, type Slot, slotsOf } from '../../analysis/registers/register-set';
import { SourceFile } from '../../analysis/source/source-file';
import { writtenRegisters } from '../../analysis/source/written-operands';
import { isRegisterFile, readRegisterName } from '../../isa/register-names';
import type { Debuggee } from '../debuggee';

type Naming = readonly (readonly [Slot, string])[];

/** Registers are reused, so a name from further away than this many instructions would mislead. */
const REACH = 1000;

export class Aliases {
  private readonly files = new Map<string, SourceFile>();
  private readonly namings = new Map<number, Naming>();

  constructor(private readonly debuggee: Debuggee) {}

  /** The latest name up to `pc` counts, or else the next. */
  at(pc: number): (registers: RegisterRange) => string | undefined {
    const here = this.debuggee.code.indexAt(pc);
    const names = new Map<Slot, string>();
    const learn = (index: number): void => {
      for (const [slot, name] of this.namingAt(index)) names.set(slot, name);
    };
    for (let index = here + REACH; index > here; index--) learn(index);
    for (let index = here - REACH; index <= here; index++) learn(index);
    return (registers) => names.get(slotsOf(registers)[0] ?? -1);
  }

  private namingAt(index: number): Naming {
    const naming = this.namings.get(index) ?? this.readNaming(index);
    this.namings.set(index, naming);
    return naming;
  }

  private readNaming(index: number): Naming {
    const { code } = this.debuggee;
    const { instruction, origin } = code.lines[index] ?? {};
    if (!instruction || !origin) return [];
    const { file: path, line } = origin.range;
    const file = this.files.get(path) ?? new SourceFile(path, this.debuggee.readSource(path), 'gas');
    this.files.set(path, file);
    return writtenRegisters(file.tokens(line), instruction).flatMap(({ start, end, registers }) => {
      const name = this.nameIn(file.lines[line]?.slice(start, end) ?? '');
      return name === undefined ? [] : slotsOf(registers).map((slot, offset) => [slot, plus(name, offset)] as const);
    });
  }

  /** Undefined for a register's own name, and for a macro's parameter. */
  private nameIn(written: string): string | undefined {
    const [, head = '', first] = /^([^[]*)(?:\[([^:\]]*))?/.exec(written.replaceAll(/\s/g, '')) ?? [];
    if (written.includes('\\') || head === '') return undefined;
    if (first === undefined) return readRegisterName(head, this.debuggee.code.machine.target) ? undefined : head;
    if (isRegisterFile(head)) return /^[a-z_.]/i.test(first) ? first : undefined;
    return `${head}+${first}`;
  }
}

function plus(name: string, offset: number): string {
  const [, base = name, written = '0'] = /^(.*)\+(\d+)$/.exec(name) ?? [];
  const sum = Number(written) + offset;
  return sum === 0 ? base : `${base}+${sum}`;
}
