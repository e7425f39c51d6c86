/** Adds instructions to the program: those that are written, and those that AMD's assembler puts around a shader. */
import { encode } from '../../../isa/encode';
import type { Instruction } from '../../../isa/instruction';
import { hasMnemonic } from '../../../isa/opcodes';
import type { EncodeError, Span } from '../../../isa/statement';
import { VERSION_SYMBOLS } from '../../../isa/symbolic/immediates';
import { encodingFault, SourceFault } from '../../builder/fault';
import type { Place } from '../../builder/place';
import { addressOf, type ProgramSymbol } from '../../builder/symbol';
import { locate } from '../../preprocessor/lines';
import { type Pass, STEPS_PER_INSTRUCTION } from '../run/pass';
import type { InstructionSyntax, PlacedHeader } from '../syntax/tree';
import { encodeAsAmd } from './amd-encoding';
import { Encodings } from './encodings';
import { statementOf } from './operands';
import type { Shader } from './shader';

const CLOSING_WORDS = 5;

export function runInstruction(pass: Pass, syntax: InstructionSyntax): void {
  const { builder, shader, tree } = pass;
  pass.charge(STEPS_PER_INSTRUCTION);
  const labels: ProgramSymbol[] = [];
  const encoding = pass.cache.part(Encodings).encode(pass, syntax, labels);
  if ('error' in encoding) throw refusalOf(pass, syntax, encoding.error);
  if (isOutsideShaders(pass)) {
    if (tree.isUnbalanced) return;
    throw new SourceFault('syntax/unmatched', 'an instruction belongs in a shader, or in a function that one calls');
  }

  const { instruction, fixups, warning } = encoding;
  if (warning !== undefined)
    builder.reporter.report(pass.place(warning), 'syntax/range', warning.message, { severity: 'warning' });
  if (shader?.awaitsVersion && instruction.mnemonic !== 's_branch') {
    shader.awaitsVersion = false;
    if (instruction.mnemonic !== 's_version') addVersion(pass, shader);
  }
  const row = add(pass, instruction, pass.place(syntax));
  for (const fixup of fixups) {
    const label = labels[fixup.reference];
    if (label !== undefined) builder.addFixup(row, fixup, addressOf(label), pass.place(fixup));
  }
}

/** Keeps the place of a statement that failed, since it might have done anything. */
export function addBadLine(pass: Pass, span: Span): void {
  if (isOutsideShaders(pass)) return;
  pass.builder.addBadLine(pass.place(span));
  pass.scopes.push(pass.scope);
}

/** From gfx10 on, instruction prefetch must find `s_code_end` after a shader. */
export function addCodeEnd(pass: Pass, { routine: { body } }: Shader): void {
  for (let count = 0; count < CLOSING_WORDS; count++) addImplied(pass, 's_code_end', [], body.closer ?? body.opener);
}

function addVersion(pass: Pass, { routine }: Shader): void {
  const { target, waveSize } = pass.machine;
  const bits = [target.generation.toUpperCase(), `W${waveSize}_BIT`].map(
    (name) => VERSION_SYMBOLS.get(`UC_VERSION_${name}`) ?? 0,
  );
  // It stands on the shader's first line, whatever block or call has the instruction that it precedes.
  addImplied(pass, 's_version', [bits.reduce((all, bit) => all | bit)], routine.body.opener);
}

/** Does nothing on a target without that instruction. */
function addImplied(pass: Pass, mnemonic: string, numbers: readonly number[], cause: PlacedHeader | undefined): void {
  if (cause === undefined || !hasMnemonic(pass.target, mnemonic)) return;
  const { header, line } = cause;
  const operands = numbers.map((number) => ({ ...header, value: { kind: 'integer', value: BigInt(number) } as const }));
  const result = encode({ mnemonic, mnemonicSpan: header, operands, modifiers: [] }, pass.machine);
  if ('instruction' in result) add(pass, result.instruction, { ...locate(line, header), call: undefined });
}

function add(pass: Pass, instruction: Instruction, place: Place): number {
  const row = pass.builder.addInstruction(instruction, place);
  pass.scopes.push(pass.scope);
  return row;
}

/** A file with no shader is bare code. */
function isOutsideShaders({ shader, tree }: Pass): boolean {
  return shader === undefined && tree.shaders.length > 0;
}

function refusalOf(pass: Pass, syntax: InstructionSyntax, error: EncodeError): SourceFault {
  const { name } = syntax.mnemonic;
  const { line, machine } = pass;
  if (pass.scope.findFunction(name) !== undefined && !hasMnemonic(machine.target, name))
    return new SourceFault('syntax/parse', `a call needs brackets: ${name}(…)`, syntax.mnemonic);
  const statement = statementOf(pass, syntax, []);
  pass.misfits.set(
    line,
    (target) => 'instruction' in encodeAsAmd(statement, pass.cache.machine(target, machine.waveSize)),
  );

  // A fix may replace only what is written as it is meant: not a variable, an expression or a macro.
  const isLiteral = line.replacements.length === 0 && line.joins.length === 0;
  const written = line.text.slice(error.start, error.end);
  const isFixable = isLiteral && !pass.scope.find(written) && /^(?:\w+|[a-z]+\[\d+:\d+\])$/.test(written);
  return encodingFault(error, error, isFixable ? locate(line, error) : undefined);
}
