/** Statements to machine code. */
import { decode } from './decode';
import { checkHalves, checkWidth } from './encoder/check-widths';
import type { Draft, Shared } from './encoder/draft';
import { checkRequiredModifiers, placeModifiers, refuseModifiers, takesModifier } from './encoder/place-modifiers';
import { checkSharedFileBits, matchOperands, placeOperand } from './encoder/place-operands';
import { refuseMnemonic } from './encoder/unknown-mnemonic';
import { checkConstantBus, checkDualBanks, checkDualDestinations, type Half } from './encoder/vector-rules';
import type { PlacedOperand } from './families/family';
import { writeField } from './formats/field';
import type { Opcode } from './opcode';
import { opcodesNamed, secondHalfNamed, splitSuffix } from './opcodes';
import { catchRefusal, refuse } from './refusal';
import type { Encoded, EncodeError, EncodeOptions, EncodeResult, Statement } from './statement';
import type { Machine } from './target';

/** Takes the first encoding that fits, in llvm-mc's order: the short one, VOP3, then SDWA and DPP. */
export function encode<Reference>(
  statement: Statement<Reference>,
  machine: Machine,
  options: EncodeOptions = {},
): EncodeResult<Reference> {
  const result = catchRefusal(() => encodeAsNamed(statement, machine, options));
  if (!('error' in result)) return result;

  const { mnemonic, suffix } = splitSuffix(statement.mnemonic);
  if (suffix === '' || result.error.code === 'syntax/encoding') return result;
  const unforced = catchRefusal(() => encodeAsNamed({ ...statement, mnemonic }, machine, options));
  if ('error' in unforced) return result;
  return { error: { ...result.error, message: `${result.error.message}; without ${suffix} it would assemble` } };
}

function encodeAsNamed<Reference>(
  statement: Statement<Reference>,
  machine: Machine,
  options: EncodeOptions,
): EncodeResult<Reference> {
  const opcodes = opcodesNamed(machine.target, statement.mnemonic);
  if (opcodes.length === 0) refuseMnemonic(statement.mnemonic, statement.mnemonicSpan, machine.target);

  let best: { error: EncodeError; progress: number } | undefined;
  for (const opcode of opcodes) {
    if (!statement.modifiers.every(({ name }) => takesModifier(opcode, name))) continue;
    const shared: Shared<Reference> = { progress: 0, literal: undefined, fixups: [] };
    const draft = { opcode, machine, options, shared, words: [...opcode.defaults], modifiers: {} };
    const result = catchRefusal(() => encodeDraft(draft, statement));
    if (!('error' in result)) return result;
    // Of two that get equally far, VOP3 explains better than the short form, because it allows more.
    const progress = shared.progress + (opcode.extension === undefined ? 0.5 : 0);
    if (best === undefined || progress > best.progress || (progress === best.progress && !opcode.extension)) {
      best = { error: result.error, progress };
    }
  }
  return best === undefined ? refuseModifiers(statement, opcodes) : { error: best.error };
}

function encodeDraft<Reference>(draft: Draft<Reference>, statement: Statement<Reference>): Encoded<Reference> {
  const { opcode, machine, words, shared } = draft;
  const secondOpcode = secondHalfOf(draft, statement);
  const placed = place(draft, statement);
  const secondPlaced = secondOpcode && statement.dual && place({ ...draft, opcode: secondOpcode }, statement.dual);
  if (secondPlaced !== undefined) checkDualDestinations(placed, secondPlaced);
  if (shared.literal !== undefined) words.push(shared.literal.word ?? 0);

  const span = statement.mnemonicSpan;
  const instruction =
    decode(machine, words, 0) ?? refuse(span, 'operand', `${opcode.mnemonic} can't have these operands`);
  const first: Half = { instruction, placed, span };
  if (instruction.dual !== undefined && secondPlaced !== undefined) {
    const second: Half = { instruction: instruction.dual, placed: secondPlaced, span };
    checkConstantBus([first, second], machine);
    checkDualBanks(first, second, machine);
  } else if (opcode.format.startsWith('VOP')) {
    checkConstantBus([first], machine);
  }
  const fixups = shared.fixups.map((fixup) => ({
    ...fixup,
    wordIndex: fixup.kind === 'branch' ? 0 : words.length - 1,
  }));
  return { instruction, fixups };
}

function place<Reference>(draft: Draft<Reference>, written: Statement<Reference>): PlacedOperand<Reference>[] {
  const { opcode, shared } = draft;
  const { family } = opcode;
  const statement = family.normalize?.(written, opcode) ?? written;
  writeField(opcode.layout.opcode, draft.words, opcode.number);
  placeModifiers(draft, statement);
  checkRequiredModifiers(draft, statement);
  shared.progress++;

  const placed = matchOperands(draft, statement);
  for (const operand of placed) {
    shared.progress++;
    placeOperand(draft, operand);
  }
  shared.progress++;
  checkSharedFileBits(draft, placed);
  family.finish?.(draft, placed, statement);
  checkHalves(draft, placed, statement);
  for (const operand of placed) checkWidth(draft, operand);
  shared.progress++;
  return placed;
}

function secondHalfOf({ opcode, machine }: Draft, { dual, mnemonicSpan }: Statement): Opcode | undefined {
  const { mnemonic } = opcode;
  if (opcode.format !== 'VOPD') {
    return dual && refuse(mnemonicSpan, 'dual', `only v_dual_ instructions can be paired with ::, not ${mnemonic}`);
  }
  if (machine.waveSize !== 32) refuse(mnemonicSpan, 'dual', 'VOPD pairs exist only in wave32');
  if (dual === undefined) {
    refuse(mnemonicSpan, 'dual', `${mnemonic} is half of a pair: add :: and a second instruction`);
  }
  if (opcode.number >= 2 ** opcode.layout.opcode.width) {
    refuse(mnemonicSpan, 'dual', `${mnemonic} can only be the second half of a pair`);
  }
  if (dual.dual !== undefined) refuse(dual.dual.mnemonicSpan, 'dual', 'a VOPD pair has only two halves');
  const second = secondHalfNamed(machine.target, dual.mnemonic);
  if (second !== undefined) return second;
  if (opcodesNamed(machine.target, dual.mnemonic).length === 0) {
    refuseMnemonic(dual.mnemonic, dual.mnemonicSpan, machine.target);
  }
  return refuse(dual.mnemonicSpan, 'dual', `only v_dual_ instructions can be paired with ::, not ${dual.mnemonic}`);
}
