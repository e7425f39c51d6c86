/**
 * Reads the opcode tables, each of which serves one generation. A table is a series of blocks:
 *
 *     VOP2 only gfx90a gfx942                              a format, and the instruction sets if not all have it
 *       plain _e32 vdst:f32/v src0:f32/vsil ...            a signature for each encoding (see signature.ts)
 *       dpp16 _dpp vdst:f32/v src0:f32/vNA ...
 *           1 v_add_f32                                    a row for each instruction: opcode number and mnemonic
 *
 * The rows of an ALIASES block hold another name and the mnemonic that it stands for.
 */
import { memoize } from '../../support/memoize';
import { familyOfFormat } from '../families/families';
import type { Format } from '../formats/format';
import { formatsOf } from '../formats/formats';
import { SECOND_DUAL_FORMAT } from '../formats/vector-formats';
import type { Opcode, Signature } from '../opcode';
import type { Generation, Target } from '../target';
import { GFX9_TABLE } from './gfx9';
import { GFX10_TABLE } from './gfx10';
import { GFX11_TABLE } from './gfx11';
import { GFX12_TABLE } from './gfx12';
import { parseSignature } from './signature';

/** The instructions of one target. */
export interface Table {
  readonly rowsByMnemonic: ReadonlyMap<string, readonly Row[]>;
  /** Indexed by opcode number. */
  readonly rowsByFormat: ReadonlyMap<Format, readonly (Row | undefined)[]>;
  readonly aliases: ReadonlyMap<string, string>;
}

export interface Row {
  readonly mnemonic: string;
  readonly number: number;
  readonly block: Block;
}

interface Block {
  readonly format: Format;
  readonly signatureText: string;
}

const TABLES: Record<Generation, string> = {
  gfx9: GFX9_TABLE,
  gfx10: GFX10_TABLE,
  gfx11: GFX11_TABLE,
  gfx12: GFX12_TABLE,
};

const ROW = /^ +\d+ \w+$/m;

export const tableOf = memoize((target: Target): Table => {
  const formats = formatsOf(target.generation);
  const rowsByFormat = new Map<Format, Row[]>(formats.map((format) => [format, []]));
  const rowsByMnemonic = new Map<string, Row[]>();
  const aliases = new Map<string, string>();

  for (const text of TABLES[target.generation].trim().split('\n\n')) {
    const headingEnd = text.indexOf('\n');
    const [name, only, ...sets] = text.slice(0, headingEnd).split(' ');
    if (only !== undefined && !sets.includes(target.instructionSet)) continue;

    const format = formats.find((candidate) => candidate.name === name);
    if (format === undefined) {
      for (const [, alias = '', mnemonic = ''] of text.matchAll(/^ +(\w+) (\w+)$/gm)) aliases.set(alias, mnemonic);
      continue;
    }
    const rowsStart = text.search(ROW);
    const block = { format, signatureText: text.slice(headingEnd, rowsStart) };
    const numbered = rowsByFormat.get(format) ?? [];
    for (const row of rowsOf(block, text.slice(rowsStart))) {
      numbered[row.number] = row;
      rowsByMnemonic.set(row.mnemonic, rowsByMnemonic.get(row.mnemonic)?.concat(row) ?? [row]);
    }
  }
  return { rowsByMnemonic, rowsByFormat, aliases };
});

/** The row in each of its encodings, the one without DPP or SDWA first. Signatures are read only when first needed. */
export const opcodesOfRow = memoize((row: Row): readonly Opcode[] =>
  signaturesOf(row.block).map((signature) => makeOpcode(row, signature)),
);

/** A VOPD row as the second half of a pair. */
export const secondHalfOfRow = memoize((row: Row): Opcode => {
  const [, ...words] = row.block.signatureText.trim().split(/\s+/);
  return makeOpcode(row, parseSignature(SECOND_DUAL_FORMAT, words));
});

const signaturesOf = memoize(({ format, signatureText }: Block): readonly Signature[] =>
  signatureText
    .split(/\n {2}(?! )/)
    .slice(1)
    .map((text) => {
      const [variant, ...words] = text.trim().split(/\s+/);
      const layout = [...format.extended.values()].find(({ extension }) => extension === variant) ?? format;
      return parseSignature(layout, words);
    }),
);

function rowsOf(block: Block, text: string): Row[] {
  return text.split('\n').map((line) => {
    const mnemonic = line.slice(line.lastIndexOf(' ') + 1);
    return { mnemonic, number: Number.parseInt(line, 10), block };
  });
}

function makeOpcode({ mnemonic, number }: Row, signature: Signature): Opcode {
  const { layout, suffix, operands, modifiers, defaults } = signature;
  const { name: format, extension } = layout;
  const family = familyOfFormat(format);
  const access = mnemonic.includes('_atomic_') ? 'atomic' : mnemonic.includes('_store') ? 'store' : 'load';
  return { mnemonic, format, family, number, extension, access, layout, suffix, operands, modifiers, defaults };
}
