/** Prints an instruction's definition for people to read. */
import { hex } from '../../support/wording';
import type { Instruction } from '../instruction';
import type { Machine } from '../target';
import { stepThrough } from './definitions';
import type { Line } from './operands/frame';
import { neutralContext } from './step';
import type { Application, Formula } from './values/value';

/** From the loosest to the tightest. Bitwise operators share a level, so mixing them gets parentheses. */
const INFIX_LEVELS = [
  ['='],
  ['?'],
  ['||', '&&'],
  ['==', '!=', '<', '<=', '>', '>='],
  ['|', '^', '&', '<<', '>>'],
  ['+', '-'],
  ['*', '/'],
];
const BITWISE_LEVEL = 4;
const PREFIX_LEVEL = INFIX_LEVELS.length;
const ATOM_LEVEL = PREFIX_LEVEL + 1;
/** A part that is used twice gets a name, unless it is as short as this. */
const SHORT_ENOUGH_TO_REPEAT = 24;

/**
 * What one lane does, a statement to a line, with operands called by their roles. Undefined for an
 * instruction that has no definition or no effect.
 */
export function pseudoCodeOf(instruction: Instruction, machine: Machine): string | undefined {
  const lines = stepThrough(instruction, neutralContext(machine))?.lines ?? [];
  if (lines.length === 0) return undefined;
  const text = new Printer(lines).print();
  if (instruction.dual === undefined) return text;
  return `X: ${text}\nY: ${pseudoCodeOf(instruction.dual, machine)}`;
}

interface Printed {
  readonly text: string;
  readonly level: number;
  readonly operator?: string;
}

class Printer {
  private readonly output: string[] = [];
  private readonly uses = new Map<Application, number>();
  private readonly names = new Map<Application, string>();
  private temporaries = 0;

  constructor(private readonly lines: readonly Line[]) {
    for (const { formula } of lines) this.countUses(formula);
  }

  print(): string {
    for (const { target, formula } of this.lines) {
      const { text } =
        typeof formula === 'object' && !this.names.has(formula) ? this.expand(formula) : this.part(formula);
      const name = target === undefined ? undefined : this.part(target).text;
      this.output.push(name === undefined ? text : `${name} = ${text}`);
      if (name !== undefined && typeof formula === 'object') this.names.set(formula, name);
    }
    return this.output.join('\n');
  }

  private countUses(formula: Formula): void {
    if (typeof formula !== 'object') return;
    const uses = this.uses.get(formula) ?? 0;
    this.uses.set(formula, uses + 1);
    if (uses === 0) for (const arg of formula.args) this.countUses(arg);
  }

  private part(formula: Formula): Printed {
    if (typeof formula !== 'object') return { text: printLeaf(formula), level: ATOM_LEVEL };
    let name = this.names.get(formula);
    if (name === undefined) {
      const printed = this.expand(formula);
      if ((this.uses.get(formula) ?? 0) < 2 || printed.text.length <= SHORT_ENOUGH_TO_REPEAT) return printed;
      name = `t${this.temporaries++}`;
      this.names.set(formula, name);
      this.output.push(`${name} = ${printed.text}`);
    }
    return { text: name, level: ATOM_LEVEL };
  }

  private expand({ operator, args }: Application): Printed {
    const parts = args.map((arg) => this.part(arg));
    const texts = parts.map((part) => part.text);
    const [first = { text: '', level: ATOM_LEVEL }] = parts;
    const level = INFIX_LEVELS.findIndex((operators) => operators.includes(operator));
    if (parts.length === 1 && '-~!'.includes(operator)) {
      return { text: operator + enclosed(first, first.level < PREFIX_LEVEL), level: PREFIX_LEVEL };
    }
    if (level >= 0) return printInfix(operator, level, parts);
    const subject = enclosed(first, first.level < ATOM_LEVEL);
    const special: Partial<Record<string, string>> = {
      '.': `${subject}.${texts[1]}`,
      '[]': `${subject}[${[...new Set(texts.slice(1))].join(':')}]`,
      '{}': `{${texts.join(', ')}}`,
      if: `if (${texts[0]}) ${texts[1]}`,
    };
    return { text: special[operator] ?? `${operator}(${texts.join(', ')})`, level: ATOM_LEVEL };
  }
}

function printInfix(operator: string, level: number, parts: readonly Printed[]): Printed {
  const texts = parts.map((part, index) => {
    const continuesChain = index === 0 && operator !== '?' && (part.operator === operator || level > BITWISE_LEVEL);
    const mixesWithBits =
      level > 1 && part.level < PREFIX_LEVEL && (level === BITWISE_LEVEL) !== (part.level === BITWISE_LEVEL);
    return enclosed(part, part.level < level || (part.level === level && !continuesChain) || mixesWithBits);
  });
  const text = operator === '?' ? `${texts[0]} ? ${texts[1]} : ${texts[2]}` : texts.join(` ${operator} `);
  return { text, level, operator };
}

function enclosed({ text }: Printed, needsParentheses: boolean): string {
  return needsParentheses ? `(${text})` : text;
}

function printLeaf(leaf: string | number | bigint): string {
  if (typeof leaf === 'string') return leaf;
  const isMaskLike = leaf >= 255 && (BigInt(leaf) & 7n) === 7n;
  return isMaskLike || leaf > 0xffff ? hex(leaf) : String(leaf);
}
