/** An instruction as the hazard rules see it. */
import type { Instruction } from '../../isa/instruction';
import type { Accesses } from '../../isa/semantics/accesses';
import type { Machine } from '../../isa/target';

export interface Step {
  readonly instruction: Instruction;
  readonly kind: Kind;
  readonly accesses: Accesses;
  readonly machine: Machine;
}

/** `control` is SOPP: branches, waits and the like. `ldsDirect` loads bypass the LDS queue. */
export type Unit = 'valu' | 'salu' | 'control' | 'smem' | 'vmem' | 'lds' | 'ldsDirect' | 'export';

/** What all instructions with one mnemonic and one encoding have in common. */
export interface Kind {
  readonly mnemonic: string;
  readonly format: string;
  readonly extension: Instruction['extension'];
  readonly unit: Unit;
  readonly isTranscendental: boolean;
  readonly isMfma: boolean;
  /** It has a scalar result, or writes EXEC. */
  readonly writesScalars: boolean;
}

export const TRANSCENDENTAL = /^v_(s_)?(exp|log|rcp|rsq|sqrt|sin|cos)_/;

const UNITS_BY_FORMAT: readonly (readonly [RegExp, Unit])[] = [
  [/^SOPP/, 'control'],
  [/^SOP/, 'salu'],
  [/^SMEM/, 'smem'],
  [/^V?DS$/, 'lds'],
  [/DSDIR/, 'ldsDirect'],
  [/EXP/, 'export'],
  [/^(VOP|VINT)/, 'valu'],
];

export function kindOf({ mnemonic, format, extension, operands }: Instruction): Kind {
  return {
    mnemonic,
    format,
    extension,
    unit: UNITS_BY_FORMAT.find(([pattern]) => pattern.test(format))?.[1] ?? 'vmem',
    isTranscendental: TRANSCENDENTAL.test(mnemonic),
    isMfma: /^v_s?mfmac?_(?!ld_)/.test(mnemonic),
    writesScalars: operands.some(({ role }) => role === 'sdst') || mnemonic.startsWith('v_cmpx'),
  };
}

/** The 16-bit field of SOPP and SOPK. */
export function immediateOf({ instruction }: Step): number {
  return (instruction.words[0] ?? 0) & 0xffff;
}
