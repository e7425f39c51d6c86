/** Everything that LLVM knows on one processor, as signatures for the tables. */
import type { ConstantType } from '../../core/isa/constants';
import { blankWords, type Format, hasFormat } from '../../core/isa/formats/format';
import { formatsOf } from '../../core/isa/formats/formats';
import { SECOND_DUAL_FORMAT } from '../../core/isa/formats/vector-formats';
import type { OperandRole, OperandType } from '../../core/isa/instruction';
import type { Target } from '../../core/isa/target';
import { type LlvmMc, openLlvmMc } from './llvm-mc';
import { modifierFacts } from './modifier-facts';
import { type OperandFacts, operandFacts } from './operand-facts';
import { readsConstantsAs, rolesOf, typeOf } from './operand-meaning';
import { disassembleLine, findSpecimen, type Line } from './specimen';

/** One opcode in one encoding. */
export interface Form {
  readonly format: Format;
  readonly number: number;
  readonly mnemonic: string;
  readonly line: Line;
  readonly operands: readonly OperandFacts[];
  readonly modifiers: readonly string[];
}

const SUFFIX = /(_e32|_e64|_dpp|_sdwa)+$/;

export async function formsOf(target: Target): Promise<Form[]> {
  const forms = await probeAll(target, []);
  // Where LLVM leaves 16-bit halves off by default, a second look with them on says which operands have them.
  const hidesHalves = !forms.some((form) => form.operands.some(({ accepts }) => accepts.includes('H')));
  if (!target.features.has('registerHalves') || !hidesHalves) return forms;

  const key = ({ format, number }: Form): string => `${format.name} ${format.extension} ${number}`;
  const plain = new Map(forms.map((form) => [key(form), form]));
  for (const halved of await probeAll(target, ['+real-true16'])) {
    const form = plain.get(key(halved));
    plain.set(key(halved), form === undefined ? halved : withImpliedHalves(form, halved));
  }
  return [...plain.values()];
}

function withImpliedHalves(form: Form, halved: Form): Form {
  const operands = form.operands.map((operand, index) =>
    halved.operands[index]?.accepts.includes('H') ? { ...operand, accepts: `${operand.accepts}h` } : operand,
  );
  const isSelector = (word: string): boolean => word.startsWith('op_sel[');
  const added = form.modifiers.some(isSelector) ? [] : halved.modifiers.filter(isSelector).map((word) => `${word}?`);
  return { ...form, operands, modifiers: [...added, ...form.modifiers] };
}

/** The words that describe a form in a table. `relatives` are all the forms of its mnemonic. */
export function signatureOf(form: Form, relatives: readonly Form[]): string[] {
  const { mnemonic, format, line } = form;
  const roles = rolesOf(mnemonic, form.operands);
  const operands = form.operands.map((operand, index) => {
    const role = roles[index] ?? 'src0';
    const place = operand.field === role ? role : `${role}@${operand.field}`;
    if (operand.notation !== undefined) return `${place}:${operand.notation}`;

    const type = typeOf({ mnemonic, format: format.name }, role, operand, usualConstants(role, relatives));
    const reading = readsConstantsAs(operand, type) ? '' : `~${operand.constants}`;
    return `${place}:${type}${reading}${countOf(operand, type)}/${operand.accepts}`;
  });
  const suffix = SUFFIX.exec(line.name)?.[0];
  return [format.extension ?? 'plain', ...(suffix ? [suffix] : []), ...operands, ...form.modifiers];
}

/** An operand has one type in all its encodings, though only some of them take a constant that shows it. */
function usualConstants(role: OperandRole, relatives: readonly Form[]): ConstantType | undefined {
  return relatives
    .filter(({ format }) => format.extension === undefined)
    .map(({ mnemonic, operands }) => operands[rolesOf(mnemonic, operands).indexOf(role)]?.constants)
    .find((constants) => constants !== undefined);
}

function countOf({ count, wave64Count }: OperandFacts, type: OperandType): string {
  if (type === 'laneMask') return '';
  if (count !== wave64Count) return `*${count},${wave64Count}`;
  return count === 1 ? '' : `*${count}`;
}

async function probeAll(target: Target, attributes: readonly string[]): Promise<Form[]> {
  const llvm = openLlvmMc(target.name, attributes.join());
  const inWave64 = openLlvmMc(target.name, [...attributes, '+wavefrontsize64'].join());
  // Every VOPD opcode can be the second half of a pair, but not the first.
  const formats = formatsOf(target.generation).map((format) => (format.name === 'VOPD' ? SECOND_DUAL_FORMAT : format));
  const probes = formats.flatMap((format) =>
    numbersOf(format, formats).map(async (number) => {
      const plain = await probe(llvm, inWave64, format, number);
      if (plain === undefined) return [];
      const extended = [...format.extended.values()].map((variant) => probe(llvm, inWave64, variant, number));
      return [plain, ...(await Promise.all(extended)).filter((form) => form?.mnemonic === plain.mnemonic)];
    }),
  );
  return (await Promise.all(probes)).flat().filter((form) => form !== undefined);
}

/** A format's highest opcode numbers may be the longer prefixes of other formats. */
function numbersOf(format: Format, all: readonly Format[]): number[] {
  const longer = all.filter((other) => other.prefix.width > format.prefix.width);
  return Array.from({ length: 2 ** format.opcode.width }, (_, number) => number).filter(
    (number) => !longer.some((other) => hasFormat(other, blankWords(format, number))),
  );
}

async function probe(llvm: LlvmMc, inWave64: LlvmMc, format: Format, number: number): Promise<Form | undefined> {
  const specimen = await findSpecimen(llvm, format, number);
  if (specimen === undefined) return undefined;
  const { line } = specimen;
  const wide = await disassembleLine({ llvm: inWave64, format }, specimen.words);
  const operands = await operandFacts(specimen, wide?.operands ?? line.operands);
  // Smaller matrices leave room for more `index_key` values, so wave64 has all the modifiers that wave32 has.
  const isWaveSized = wide !== undefined && format.name === 'VOP3P' && wide.operands.join() !== line.operands.join();
  const modifiers = await modifierFacts(isWaveSized ? { ...specimen, llvm: inWave64, line: wide } : specimen, operands);
  return { format, number, mnemonic: line.name.replace(SUFFIX, ''), line, operands, modifiers };
}
