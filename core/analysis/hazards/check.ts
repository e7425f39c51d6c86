/** Puts hazards into words, with the instructions that mend them. */
import type { Diagnostic } from '../../support/diagnostic';
import { countOf } from '../../support/wording';
import type { FlowGraph } from '../flow/flow-graph';
import { nameOfRegisters } from '../registers/names';
import { type Finding, report } from '../report';
import type { Routine } from '../routine';
import { LONGEST_NOP } from './rule';
import { type Hazard, hazardsOf } from './search';
import { findVccAliases } from './vcc-alias';

/** A kernel that does without LLVM's extra padding does so everywhere, which would bury its real findings. */
const MOST_PRECAUTIONS = 10;

export function checkHazards(routine: Routine): Diagnostic[] {
  const { graph } = routine;
  // Of the hazards at a line that is assembled many times, the first is reported, so that should be the worst.
  const worstFirst = hazardsOf(graph).toSorted((one, other) => shortfallOf(other) - shortfallOf(one));
  const certain = worstFirst.filter(({ isPrecaution }) => !isPrecaution).map((hazard) => describe(graph, hazard));
  const precautions = worstFirst.filter(({ isPrecaution }) => isPrecaution);
  const shown = precautions.slice(0, MOST_PRECAUTIONS).map((hazard) => describe(graph, hazard));
  const unlisted = precautions.length - shown.length;
  const remark = unlisted > 0 ? ` (${unlisted} more precautions in this routine are not listed)` : '';
  return report(routine, [
    ...certain,
    ...findVccAliases(routine),
    ...shown.map((finding) => ({ ...finding, message: finding.message + remark })),
  ]);
}

function describe(graph: FlowGraph, hazard: Hazard): Finding {
  const { rule, registers, needed, found, isPrecaution } = hazard;
  const [first, second] = [hazard.first, hazard.second].map((index) => graph.instructions[index]?.mnemonic);
  const name = registers && nameOfRegisters(registers, graph.machine);
  const cause = rule.first.use === undefined ? `${first}` : `${first} ${rule.first.use.verb} ${name}`;
  const effect =
    rule.second.use === undefined
      ? `${second} comes too soon after ${cause}`
      : `${second} ${rule.second.use.verb} ${name} too soon after ${first} ${rule.first.use?.verb} it`;
  const need =
    rule.remedy === undefined
      ? `${countOf(needed, 'wait state')} between them, and there ${found === 1 ? 'is' : 'are'} ${found || 'none'}`
      : `${rule.remedy} between them`;
  return {
    index: hazard.second,
    severity: isPrecaution ? 'information' : 'warning',
    code: `hazard/${rule.name}`,
    message: `${effect}: ${isPrecaution ? 'LLVM would put' : 'hardware needs'} ${need}`,
    cause: { index: hazard.first, message: cause },
    insertion: rule.remedy === undefined ? nopsFor(shortfallOf(hazard)) : [rule.remedy],
  };
}

function shortfallOf({ needed, found }: Hazard): number {
  return needed - found;
}

function nopsFor(waitStates: number): string[] {
  const nops = [];
  for (let left = waitStates; left > 0; left -= LONGEST_NOP) nops.push(`s_nop ${Math.min(left, LONGEST_NOP) - 1}`);
  return nops;
}
