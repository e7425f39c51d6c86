/** `waits insert`, `expand` and `trim`, as edits to one file. */
import { syntaxErrors } from '../../assembler/diagnostics';
import type { Counter } from '../../isa/counters';
import { describePlace, type Edit, type SourceRange } from '../../support/diagnostic';
import { UserError } from '../../support/errors';
import type { Program } from '../program';
import type { Routine } from '../routine';
import { applyEdits, insertLines } from '../source/edits';
import type { SourceFile } from '../source/source-file';
import type { SourceModel } from '../source/source-model';
import { describeNeedless, isSilenced } from './check';
import { needlessWaits } from './needless';
import { isPlainWait } from './operation';
import { keyOfPlace, mergeInsertions, placeWait, rangeAt } from './placement';
import { requireSameFlow } from './same-flow';
import { spellWaits } from './spelling';
import { type Policy, traceOf, traceWith, type Wait } from './trace';

export type Rewrite = 'insert' | 'expand' | 'trim';

export interface Rewritten {
  readonly edits: readonly Edit[];
  readonly text: string;
  /** What would have to change in other files. */
  readonly elsewhere: readonly Edit[];
}

const PLANS: Record<Rewrite, (program: Program) => Edit[]> = { insert, expand, trim };

/** Throws a UserError where the change can't be made safely. */
export function rewriteWaits(rewrite: Rewrite, model: SourceModel, file: SourceFile): Rewritten {
  const [error] = syntaxErrors(model.assembly);
  if (error !== undefined) throw new UserError(`mend the error at ${describePlace(error.range)} first`);
  const all = PLANS[rewrite](model.program);
  const edits = all.filter(({ range }) => range.file === file.path);
  const text = applyEdits(file, edits);
  if (edits.length > 0) requireSameFlow(model.program, model.assembleWithText(file.path, text));
  return { edits, text, elsewhere: all.filter(({ range }) => range.file !== file.path) };
}

function insert({ routines, assembly }: Program): Edit[] {
  const insertions = routines.flatMap((routine) => {
    const isWanted = wantedIn(routine);
    const { needs } = traceWith(routine, { isListed: isWanted, isMended: () => true });
    return needs.map((need) => placeWait(routine, need));
  });
  return [...mergeInsertions(insertions).values()].map(({ before, limits }) =>
    insertLines(before, spellWaits(limits, assembly)),
  );
}

/** Where the code can't tell, its author is trusted, unless the routine has no wait at all on that counter. */
function wantedIn(routine: Routine): Policy['isListed'] {
  const limits = traceOf(routine).waits.flatMap(({ operation }) => operation.awaited);
  const awaited = new Set(limits.map(({ counter }) => counter));
  return (conflict, index) =>
    (conflict.certainty !== 'possible' || !awaited.has(conflict.pending.counter)) &&
    !isSilenced(routine, index, conflict);
}

function trim(program: Program): Edit[] {
  const hints = needlessWaits(program).map(describeNeedless);
  return hints.flatMap((hint) => (program.assembly.isSilenced?.(hint) ? [] : (hint.fix?.edits ?? [])));
}

function expand({ routines, assembly }: Program): Edit[] {
  const places = new Map<string, { before: SourceRange; waits: Wait[]; counters: Set<Counter> }>();
  for (const routine of routines) {
    for (const wait of traceOf(routine).waits.filter(({ operation }) => isPlainWait(operation))) {
      const before = rangeAt(routine, wait.index);
      const place = places.get(keyOfPlace(before)) ?? { before, waits: [], counters: new Set() };
      places.set(keyOfPlace(before), place);
      place.waits.push(wait);
      for (const { counter } of wait.operation.awaited) place.counters.add(counter);
    }
  }
  return [...places.values()].flatMap(({ before, waits, counters }) => {
    const lines = [...counters].flatMap((counter) =>
      stepsBefore(waits, counter).flatMap((count) => spellWaits({ [counter]: count }, assembly)),
    );
    return lines.length === 0 ? [] : insertLines(before, lines);
  });
}

/** The counts at which the loads complete one by one. None is as strict as any of the `waits` that share a line. */
function stepsBefore(waits: readonly Wait[], counter: Counter): number[] {
  const weakest = waits.reduce((count, { limits }) => Math.max(count, limits[counter] ?? Infinity), 0);
  const steps = waits.flatMap((wait) => {
    const retired = wait.retired.filter((pending) => pending.counter === counter);
    // A step would stand for no load in particular.
    if (retired.some(({ isOrdered, part }) => !isOrdered || part.queue !== retired[0]?.part.queue)) return [];
    const loads = retired.filter(
      ({ part, operation }) => (part.slots.length > 0 && !part.holdsSources) || operation.lds === 'fills',
    );
    return loads.map(({ younger }) => younger).filter((count) => count > weakest);
  });
  return [...new Set(steps)].sort((one, other) => other - one);
}
