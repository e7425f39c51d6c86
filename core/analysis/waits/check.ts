/** The `wait/*` diagnostics. */
import type { Diagnostic, DiagnosticCode } from '../../support/diagnostic';
import type { Program } from '../program';
import { nameOfRegisters } from '../registers/names';
import { registerIn } from '../registers/register-set';
import type { Routine } from '../routine';
import type { Conflict } from './conflicts';
import { fixFor } from './fix';
import { type NeedlessWait, needlessWaits } from './needless';
import { keyOfPlace, mergeInsertions, placeWait, rangeAt } from './placement';
import { spellWaits } from './spelling';
import { limitsFor, type Need, traceOf } from './trace';

const MOST_LINKS = 4;

export function checkWaits(program: Program): Diagnostic[] {
  return [...checkMissingWaits(program), ...needlessWaits(program).map(describeNeedless)];
}

/** It takes the whole program, since the fix for a line of a macro must suit all its uses. */
export function checkMissingWaits(program: Program): Diagnostic[] {
  const placed = program.routines.flatMap((routine) =>
    traceOf(routine).needs.map((all) => {
      const need = mostCertain(all);
      return { routine, need, insertion: placeWait(routine, need) };
    }),
  );
  const insertions = mergeInsertions(placed.map(({ insertion }) => insertion));
  const byPlace = new Map<string, Diagnostic>();
  for (const { routine, need, insertion } of placed) {
    const [first] = need.conflicts;
    const key = `${first?.certainty} ${keyOfPlace(routine.siteOf(need.index))} ${keyOfPlace(insertion.before)}`;
    if (first === undefined || byPlace.has(key)) continue;
    const fix = fixFor(routine, need.index, insertions.get(keyOfPlace(insertion.before)) ?? insertion);
    byPlace.set(key, { ...describeNeed(routine, need, first), fix });
  }
  return [...byPlace.values()];
}

/** Whether a comment or a setting says that this is meant. */
export function isSilenced(routine: Routine, index: number, conflict: Conflict): boolean {
  return routine.assembly.isSilenced?.(describeNeed(routine, { index, conflicts: [conflict] }, conflict)) === true;
}

/** The youngest operation comes first, since it decides the count. */
function mostCertain({ index, conflicts }: Need): Need {
  const certain = conflicts.filter(({ certainty }) => certainty === 'certain');
  const chosen = certain.length > 0 ? certain : conflicts;
  return { index, conflicts: chosen.toSorted((one, other) => one.pending.younger - other.pending.younger) };
}

function describeNeed(routine: Routine, { index, conflicts }: Need, first: Conflict): Diagnostic {
  const range = routine.siteOf(index);
  const remedy = spellWaits(limitsFor(conflicts), routine.assembly).join(' and ');
  const sources = new Set(conflicts.map(({ pending }) => pending.index));
  const related = [...sources].slice(0, MOST_LINKS).map((source) => ({
    range: routine.siteOf(source),
    message: `${routine.graph.instructions[source]?.mnemonic} is issued here`,
  }));
  const { weakWait } = first.pending;
  if (weakWait >= 0) related.push({ range: routine.siteOf(weakWait), message: 'this wait leaves it in flight' });
  if (routine.placed(index)?.call !== undefined) {
    related.push({ range: rangeAt(routine, index), message: 'the instruction that comes too early is written here' });
  }
  return {
    range,
    severity: first.certainty === 'certain' ? 'warning' : 'information',
    code: codeOf(first),
    message: `${describeConflict(routine, first, range.file)}: needs ${remedy}${reasonForCount(first)}`,
    related,
  };
}

function codeOf({ kind, certainty, pending }: Conflict): DiagnosticCode {
  if (kind === 'barrier') return 'wait/barrier';
  if (kind === 'ldsRead') return 'wait/lds-load';
  if (certainty === 'notable') return 'wait/flat';
  if (kind === 'overwrite') return 'wait/overwrite';
  return pending.weakWait >= 0 ? 'wait/too-weak' : 'wait/missing';
}

function describeConflict(routine: Routine, { kind, pending, slot }: Conflict, file: string): string {
  const site = routine.siteOf(pending.index);
  const place = site.file === file ? `on line ${site.line + 1}` : 'in another file';
  const source = `${pending.operation.instruction.mnemonic} ${place}`;
  if (slot === undefined) {
    if (kind === 'ldsRead') return `LDS is read while ${source} may still be filling it`;
    return `${source} may still be ${pending.operation.lds === 'reads' ? 'reading' : 'writing'} LDS at this barrier`;
  }
  const activity = pending.part.holdsSources ? 'reading' : 'loading';
  const use = kind === 'read' ? 'read' : 'overwritten';
  const name = nameOfRegisters(registerIn(slot), routine.graph.machine);
  return `${name} is ${use} while ${source} may still be ${activity} it`;
}

function reasonForCount({ pending, certainty }: Conflict): string {
  const { operation, part, weakWait, isOrdered } = pending;
  if (operation.isFlat && certainty === 'notable') return ' if the address can be in LDS';
  if (operation.isFlat) return isOrdered ? ', since flat loads use two counters' : ', since flat loads keep no order';
  return part.queue === 'scalar' && weakWait >= 0 ? ', since scalar loads return in any order' : '';
}

export function describeNeedless({ routine, wait }: NeedlessWait): Diagnostic {
  const range = rangeAt(routine, wait.index);
  const reason = wait.isIdle ? 'nothing that it waits for can be in flight' : 'the next wait covers it';
  return {
    range,
    severity: 'hint',
    code: 'wait/needless',
    faded: true,
    message: `this wait is needless: ${reason}`,
    fix: { title: 'Remove the wait', edits: [{ range, text: '' }] },
  };
}
