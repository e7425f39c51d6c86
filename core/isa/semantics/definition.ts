/** The forms that an instruction's meaning is written in. */
import type { OperandRole } from '../instruction';
import { writePacked } from './operands/results';
import { type Half, readPacked } from './operands/sources';
import type { Step } from './step';
import type { DataType } from './values/data-types';
import type { Value } from './values/value';

/** Most instructions are an operation. The others say step by step what they do. */
export type Definition = Operation | ((step: Step) => void);

/** Gives one meaning to all the mnemonics in a list separated by spaces. */
export interface Define {
  (mnemonics: string, definition: Definition): void;
  /** Short for giving them `operation(result, sources, compute)`. */
  <Result extends Value, Sources extends DataType[]>(
    mnemonics: string,
    result: DataType<Result>,
    sources: [...Sources],
    compute: (...args: [...ValuesOf<Sources>, Step]) => NoInfer<Result>,
  ): void;
}

/** A result computed from the sources in written order, whichever registers hold them. */
export interface Operation {
  readonly result: DataType;
  readonly sources: readonly DataType[];
  /** The last source is the destination's old value. */
  readonly accumulates?: true;
  compute(sources: readonly Value[], step: Step): Value;
}

type ValuesOf<Types extends DataType[]> = { [Index in keyof Types]: ReturnType<Types[Index]['decode']> };

const SOURCE_ROLES: readonly OperandRole[] = ['src0', 'src1', 'src2'];

/** `compute` gets the sources, and then the step, for any other inputs and results. */
export function operation<Result extends Value, Sources extends DataType[]>(
  result: DataType<Result>,
  sources: [...Sources],
  compute: (...args: [...ValuesOf<Sources>, Step]) => NoInfer<Result>,
): Operation {
  return { result, sources, compute: (values, step) => compute(...(values as ValuesOf<Sources>), step) };
}

/** With the first two sources changed over, as in `v_subrev` and `v_lshlrev`. */
export function reversed(original: Operation): Operation {
  return {
    ...original,
    sources: swapFirstTwo(original.sources),
    compute: (sources, step) => original.compute(swapFirstTwo(sources), step),
  };
}

/** With the destination as the last source, as in `v_fmac`. */
export function accumulating(original: Operation): Operation {
  return { ...original, accumulates: true };
}

/** Done twice, on the low and on the high elements of packed operands. */
export function packed(original: Operation): Definition {
  return (step) => {
    const element = (half: Half): Value => evaluate(original, step, (role, type) => readPacked(step, role, type, half));
    writePacked(step, 'vdst', original.result, [element('low'), element('high')]);
  };
}

export function perform(definition: Definition, step: Step): void {
  if (typeof definition === 'function') {
    definition(step);
    return;
  }
  const firstSideLine = step.lines.length;
  const result = evaluate(definition, step, (role, type) => step.read(role, type));
  // The pseudo-code reads best with the result before the flags.
  const sideLines = step.lines.splice(firstSideLine);
  step.write(definition.result, result);
  step.lines.push(...sideLines);
}

function evaluate(definition: Operation, step: Step, read: (role: OperandRole, type: DataType) => Value): Value {
  const { sources, accumulates } = definition;
  const values = sources.map((type, index) => {
    const role = accumulates && index === sources.length - 1 ? undefined : SOURCE_ROLES[index];
    return read(role ?? step.destination, type);
  });
  return definition.compute(values, step);
}

function swapFirstTwo<Item>(items: readonly Item[]): Item[] {
  return [...items.slice(0, 2).reverse(), ...items.slice(2)];
}
