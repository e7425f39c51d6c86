/** Finds opcodes by name. */
import { memoize } from '../support/memoize';
import type { Instruction } from './instruction';
import type { Opcode } from './opcode';
import { opcodesOfRow, secondHalfOfRow, tableOf } from './tables/table';
import type { Target } from './target';
import { MAIN_TARGETS } from './targets';

const SUFFIX = /_(e32|e64|e64_dpp|dpp|sdwa)$/;

/** Spellings already resolved. Only those that exist are kept, so bad input can't make it grow. */
const resolvedOn = memoize((_target: Target) => new Map<string, readonly Opcode[]>());

/** Every instruction of the target, once for each of its encodings. */
export function opcodesOf(target: Target): readonly Opcode[] {
  return [...tableOf(target).rowsByMnemonic.values()].flat().flatMap(opcodesOfRow);
}

export function mnemonicsOf(target: Target): string[] {
  return [...tableOf(target).rowsByMnemonic.keys()];
}

/** The encodings that a written name may mean, in the order in which llvm-mc tries them. */
export function opcodesNamed(target: Target, name: string): readonly Opcode[] {
  const resolved = resolvedOn(target);
  const known = resolved.get(name);
  if (known !== undefined) return known;

  const { mnemonic, suffix } = splitSuffix(name);
  const opcodes = (tableOf(target).rowsByMnemonic.get(canonicalMnemonic(target, mnemonic)) ?? [])
    .flatMap(opcodesOfRow)
    .filter((opcode) => answersTo(opcode, suffix))
    .sort((a, b) => preference(a) - preference(b));
  if (opcodes.length > 0) resolved.set(name, opcodes);
  return opcodes;
}

/** `name` may be an alias, and may have an encoding suffix. */
export function hasMnemonic(target: Target, name: string): boolean {
  return tableOf(target).rowsByMnemonic.has(canonicalMnemonic(target, splitSuffix(name).mnemonic));
}

export function targetsWithMnemonic(name: string): Target[] {
  return MAIN_TARGETS.filter((target) => hasMnemonic(target, name));
}

/** LLVM's own name for an alias on this target. Any other name comes back as it is. */
export function canonicalMnemonic(target: Target, name: string): string {
  return tableOf(target).aliases.get(name) ?? name;
}

export function splitSuffix(name: string): { mnemonic: string; suffix: string } {
  const suffix = SUFFIX.exec(name)?.[0] ?? '';
  return { mnemonic: name.slice(0, name.length - suffix.length), suffix };
}

export function secondHalfNamed(target: Target, name: string): Opcode | undefined {
  const row = tableOf(target).rowsByMnemonic.get(canonicalMnemonic(target, name))?.[0];
  return row?.block.format.name === 'VOPD' ? secondHalfOfRow(row) : undefined;
}

/** The row that an instruction was decoded from. */
export function opcodeOf({ mnemonic, format, extension }: Instruction, target: Target): Opcode {
  const opcode = opcodesNamed(target, mnemonic).find((row) => row.format === format && row.extension === extension);
  if (opcode === undefined) throw new Error(`${target.name} has no ${mnemonic} in ${format}`);
  return opcode;
}

function isLong(opcode: Opcode): boolean {
  return opcode.format.startsWith('VOP3');
}

function answersTo(opcode: Opcode, suffix: string): boolean {
  const isDpp = opcode.extension === 'dpp16' || opcode.extension === 'dpp8';
  switch (suffix) {
    case '_e32':
      return !isLong(opcode) && opcode.extension === undefined;
    case '_e64':
      return isLong(opcode) && opcode.extension === undefined;
    case '_sdwa':
      return opcode.extension === 'sdwa';
    case '_dpp':
      return isDpp && !isLong(opcode);
    case '_e64_dpp':
      return isDpp && isLong(opcode);
    default:
      return true;
  }
}

function preference(opcode: Opcode): number {
  return (opcode.extension === undefined ? 0 : 2) + (isLong(opcode) ? 1 : 0);
}
