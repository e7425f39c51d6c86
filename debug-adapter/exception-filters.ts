/** The check boxes of the Breakpoints view. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import type { StopFilters } from '../core/debugger/model';
import {
  FINDING_KINDS,
  FLOAT_FINDING_KINDS,
  type FindingKind,
  isFindingKind,
} from '../core/simulator/sanitizer/finding';

export const FINDING_TITLES: Record<FindingKind, string> = {
  ldsRace: 'Race in LDS',
  globalRace: 'Race in global memory',
  inFlight: 'Load still in flight',
  unwrittenLds: 'Read of unwritten LDS',
  outOfRange: 'LDS or register out of range',
  nan: 'NaN produced',
  infinity: 'Infinity produced',
};

const BREAK_HERE = 'breakHere';
const END = 'end';

export const EXCEPTION_FILTERS: DebugProtocol.ExceptionBreakpointsFilter[] = [
  {
    filter: BREAK_HERE,
    label: '"Break here" comments',
    description: 'Stop at the instruction that follows a comment that says "Break here".',
    default: true,
  },
  {
    filter: END,
    label: 'End of the dispatch',
    description: 'Stop before the last instruction of the last wave, to look at the results and ask who wrote them.',
    default: false,
  },
  ...FINDING_KINDS.map((kind) => ({
    filter: kind,
    label: FINDING_TITLES[kind],
    description: 'Stop the first time that the sanitizer finds this at an instruction. The run can go on afterwards.',
    default: true,
  })),
  ...FLOAT_FINDING_KINDS.map((kind) => ({
    filter: kind,
    label: FINDING_TITLES[kind],
    description: 'Stop the first time that an instruction makes one of operands that hold none. This slows the run.',
    default: false,
  })),
];

export function toStopFilters(filters: readonly string[]): StopFilters {
  return {
    comments: filters.includes(BREAK_HERE),
    end: filters.includes(END),
    findings: filters.filter(isFindingKind),
  };
}
