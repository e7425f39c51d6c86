/** Between the debugger's data and DAP's. */
import { basename, isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { DebugProtocol } from '@vscode/debugprotocol';
import type {
  BreakpointStatus,
  FrameView,
  InstructionView,
  Place,
  StopReport,
  ValueView,
  VariableView,
} from '../core/debugger/model';
import { FINDING_TITLES } from './exception-filters';

/** A session has at most one source that is not a file: the disassembly of its code object. */
const LISTING_REFERENCE = 1;

export const FAILURE_TITLES = { fault: 'Fault', deadlock: 'Deadlock', timeout: 'Timeout', ...FINDING_TITLES } as const;

/** The numbers of the client's first line and column, and how it names files. */
export interface Origin {
  readonly line: number;
  readonly column: number;
  readonly usesUris: boolean;
}

interface SourcePosition {
  readonly source: DebugProtocol.Source;
  readonly line: number;
  readonly column: number;
}

export function toPosition({ file, line, isListing }: Place, origin: Origin): SourcePosition {
  const name = basename(file);
  const path = origin.usesUris && isAbsolute(file) ? pathToFileURL(file).href : file;
  const source = isListing ? { name, path, sourceReference: LISTING_REFERENCE } : { name, path };
  return { source, line: line + origin.line, column: origin.column };
}

export function fromClientPath(path: string, origin: Origin): string {
  return origin.usesUris && /^file:/i.test(path) ? fileURLToPath(path) : path;
}

export function toBreakpoint({ id, problem, place }: BreakpointStatus, origin: Origin): DebugProtocol.Breakpoint {
  if (problem !== undefined) return { id, verified: false, message: problem, reason: 'failed' };
  const position = place && toPosition(place, origin);
  return { id, verified: true, source: position?.source, line: position?.line };
}

export function toStackFrame({ id, name, place, address }: FrameView, origin: Origin): DebugProtocol.StackFrame {
  return {
    id,
    name,
    instructionPointerReference: address,
    ...(place ? toPosition(place, origin) : { line: 0, column: 0 }),
  };
}

export function toStopped(stop: StopReport, threadId: number): DebugProtocol.StoppedEvent['body'] {
  const { reason, failure, breakpointIds } = stop;
  const description = failure && FAILURE_TITLES[failure.kind];
  return {
    reason,
    description,
    text: failure?.message,
    threadId,
    allThreadsStopped: true,
    hitBreakpointIds: breakpointIds?.slice(),
  };
}

/** The fields that all of DAP's responses with a value have in common. */
export function toValueDetails(view: ValueView): Omit<DebugProtocol.Variable, 'name' | 'value'> {
  const { type, reference, length, memoryReference } = view;
  return { type, variablesReference: reference, indexedVariables: length, memoryReference };
}

export function toVariable(view: VariableView): DebugProtocol.Variable {
  const presentationHint = view.isReadOnly ? { attributes: ['readOnly'] } : undefined;
  return {
    name: view.name,
    value: view.text,
    evaluateName: view.expression,
    presentationHint,
    ...toValueDetails(view),
  };
}

export function toInstruction(
  { address, code }: InstructionView,
  origin: Origin,
): DebugProtocol.DisassembledInstruction {
  if (!code) return { address, instruction: '', presentationHint: 'invalid' };
  const position = code.place && toPosition(code.place, origin);
  const { text, words, symbol } = code;
  return {
    address,
    instruction: text,
    instructionBytes: words,
    symbol,
    location: position?.source,
    line: position?.line,
  };
}
