/** Decodes a code section and prints its instructions. */
import { branchDistance } from '../../isa/branch';
import { decode } from '../../isa/decode';
import { type Instruction, sizeInBytes } from '../../isa/instruction';
import { printInstruction } from '../../isa/print';
import type { Machine } from '../../isa/target';
import { wordsOf } from '../../object/bytes';
import type { CodeObject } from '../../object/code-object';
import { hexDigits } from '../../support/wording';
import { expressionReader } from '../gas/encode-statement';
import { assembleInstruction } from '../gas/instruction/assemble-instruction';

export interface DecodedLine {
  readonly address: number;
  readonly instruction: Instruction;
  readonly machine: Machine;
}

/** Symbols to print in place of numbers. */
export interface Substitution {
  readonly branchTarget?: string;
  readonly literal?: string;
  /** For the comment. */
  readonly remark?: string;
}

export interface Range {
  readonly start: number;
  readonly end: number;
}

const COMMENT_COLUMN = 58;

/** In address order. No instruction starts in a range of `skipped`, and none reaches across a symbol. */
export function decodeCode(object: CodeObject, skipped: readonly Range[]): DecodedLine[] {
  const skips = new Map(skipped.map((range) => [range.start, range.end]));
  const waveSizes = new Map(object.kernels.map((kernel) => [kernel.entry, kernel.descriptor.waveSize]));
  const starts = new Set([...object.symbols.map((symbol) => symbol.address), ...skips.keys(), ...waveSizes.keys()]);
  const isWhole = ({ words }: Instruction, address: number): boolean =>
    words.every((_, index) => index === 0 || !starts.has(address + index * 4));

  const lines: DecodedLine[] = [];
  let { machine } = object;
  for (const segment of object.segments.filter(({ executable }) => executable)) {
    const words = wordsOf(segment.bytes);
    for (let address = segment.address; address < segment.address + words.byteLength; ) {
      const waveSize = waveSizes.get(address) ?? machine.waveSize;
      if (waveSize !== machine.waveSize) machine = { target: machine.target, waveSize };
      const instruction = skips.has(address) ? undefined : decode(machine, words, (address - segment.address) / 4);
      if (instruction !== undefined && isWhole(instruction, address)) {
        lines.push({ address, instruction, machine });
        address += sizeInBytes(instruction);
      } else {
        address = skips.get(address) ?? address + 4;
      }
    }
  }
  return lines;
}

export function branchTargetOf({ address, instruction }: DecodedLine): number | undefined {
  const distance = branchDistance(instruction);
  return distance === undefined ? undefined : address + distance;
}

export class InstructionPrinter {
  private readonly verdicts = new Map<string, boolean>();

  /** Words that no text would assemble to, such as those with stray bits, are written as data. */
  print(line: DecodedLine, { branchTarget, literal, remark }: Substitution): string {
    const { instruction, machine } = line;
    const words = instruction.words.map((word) => hexDigits(word, 8).toUpperCase());
    const plain = printInstruction(instruction, machine);
    const place = `// ${hexDigits(line.address, 12).toUpperCase()}: ${words.join(' ')}`;
    let text = branchTarget === undefined ? plain : printInstruction(instruction, machine, { branchTarget });
    let comment = remark === undefined ? place : `${place} ; ${remark}`;
    if (literal !== undefined) {
      text = withLiteral(line, literal);
    } else if (!this.assemblesBack(plain, line)) {
      comment = `${place} ; ${text}`;
      text = `.long ${words.map((word) => `0x${word.toLowerCase()}`).join(', ')}`;
    }
    return `\t${text.padEnd(COMMENT_COLUMN)} ${comment}`;
  }

  private assemblesBack(text: string, { instruction, machine }: DecodedLine): boolean {
    const key = `${machine.waveSize} ${instruction.words.join()}`;
    let verdict = this.verdicts.get(key);
    if (verdict === undefined) {
      const encoded = assembleInstruction(text, machine, expressionReader({ targetId: machine, lookUp: () => 0n }));
      verdict = 'instruction' in encoded && encoded.instruction.words.join() === instruction.words.join();
      this.verdicts.set(key, verdict);
    }
    return verdict;
  }
}

/** The literal is given a value that can be found again in the text. */
function withLiteral({ instruction, machine }: DecodedLine, expression: string): string {
  const marker = 0x7654_3210;
  const operands = instruction.operands.map((operand) =>
    operand.value.kind === 'literal' ? { ...operand, value: { kind: 'literal' as const, value: marker } } : operand,
  );
  return printInstruction({ ...instruction, operands }, machine).replaceAll(
    `0x${hexDigits(marker, 8)}`,
    () => expression,
  );
}
