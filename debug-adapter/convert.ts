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
import { UserError } from '../core/support/errors';
import { FINDING_TITLES } from './exception-filters';

/** A session has at most one source that is not a file: the disassembly of its code object. */
export const LISTING_REFERENCE = 1;

export const FAILURE_TITLES = { fault: 'Fault', deadlock: 'Deadlock', timeout: 'Timeout', ...FINDING_TITLES } as const;

/** What the client has said of itself. */
export interface Client {
  /** The numbers of its first line and column. */
  readonly firstLine: number;
  readonly firstColumn: number;
  readonly pathFormat?: 'path' | 'uri' | undefined;
  readonly supportsVariableType?: boolean | undefined;
  readonly supportsInvalidatedEvent?: boolean | undefined;
  readonly supportsMemoryEvent?: boolean | undefined;
  readonly supportsProgressReporting?: boolean | undefined;
}

export const DEFAULT_CLIENT: Client = { firstLine: 1, firstColumn: 1 };

interface SourcePosition {
  readonly source: DebugProtocol.Source;
  readonly line: number;
  readonly column: number;
}

export function toPosition({ file, line, isListing }: Place, client: Client): SourcePosition {
  const name = basename(file);
  const path = client.pathFormat === 'uri' && isAbsolute(file) ? pathToFileURL(file).href : file;
  const source = isListing ? { name, path, sourceReference: LISTING_REFERENCE } : { name, path };
  return { source, line: line + client.firstLine, column: client.firstColumn };
}

export function fromClientPath(path: string, client: Client): string {
  try {
    return client.pathFormat === 'uri' && /^file:/i.test(path) ? fileURLToPath(path) : path;
  } catch {
    throw new UserError(`'${path}' is not the URI of a file on this machine`);
  }
}

export function toBreakpoint({ id, problem, place }: BreakpointStatus, client: Client): DebugProtocol.Breakpoint {
  if (problem !== undefined) return { id, verified: false, message: problem, reason: 'failed' };
  const position = place && toPosition(place, client);
  return { id, verified: true, source: position?.source, line: position?.line };
}

export function toStackFrame({ id, name, place, address }: FrameView, client: Client): DebugProtocol.StackFrame {
  return {
    id,
    name,
    instructionPointerReference: address,
    ...(place ? toPosition(place, client) : { line: 0, column: 0 }),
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
export function toValueDetails(view: ValueView, client: Client): Omit<DebugProtocol.Variable, 'name' | 'value'> {
  const { reference, length, memoryReference } = view;
  const type = client.supportsVariableType ? view.type : undefined;
  return { type, variablesReference: reference, indexedVariables: length, memoryReference };
}

export function toVariable(view: VariableView, client: Client): DebugProtocol.Variable {
  const presentationHint = view.isReadOnly ? { attributes: ['readOnly'] } : undefined;
  return {
    name: view.name,
    value: view.text,
    evaluateName: view.expression,
    presentationHint,
    ...toValueDetails(view, client),
  };
}

export function toInstruction(
  { address, code }: InstructionView,
  client: Client,
): DebugProtocol.DisassembledInstruction {
  if (!code) return { address, instruction: '', presentationHint: 'invalid' };
  const position = code.place && toPosition(code.place, client);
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
