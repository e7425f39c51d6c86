/** The requests that move or look at a kernel under the debugger. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import * as v from 'valibot';
import type { Style } from '../core/debugger/expression/format';
import type { Motion, Subject } from '../core/debugger/model';
import { UserError } from '../core/support/errors';
import type { RemoteDebugger } from './channel';
import {
  type Client,
  FAILURE_TITLES,
  LISTING_REFERENCE,
  toInstruction,
  toStackFrame,
  toValueDetails,
  toVariable,
} from './convert';
import type { Events } from './events';
import { count, type Handler, type Handlers, handler, integer, optional } from './handler';
import { CustomRequest } from './protocol';

export interface DebuggerHost {
  readonly client: Client;
  readonly events: Events;
  readonly call: RemoteDebugger['call'];
}

const LISTING_MIME_TYPE = 'text/x-amdgpu';

const thread = v.object({ threadId: integer });
const frameId = optional(integer);
const format = optional(v.object({ hex: optional(v.boolean()) }));
const sourceArguments = v.object({
  source: optional(v.object({ path: optional(v.string()), sourceReference: optional(integer) })),
  sourceReference: optional(integer),
});
const address = { memoryReference: v.string(), offset: optional(integer) };

export function motionRequests({ call }: DebuggerHost): Handlers {
  const motion = (kind: Motion, body?: object): Handler =>
    handler(v.object({ threadId: integer, granularity: optional(v.string()) }), async ({ threadId, granularity }) => {
      await call('move', kind, threadId, granularity === 'instruction' ? 'instruction' : 'line');
      return body;
    });
  const focusMove = v.union([
    v.object({ to: v.string() }),
    v.object({ by: integer, unit: v.picklist(['lane', 'wave', 'workgroup']), threadId: optional(integer) }),
  ]);
  return {
    continue: motion('continue', { allThreadsContinued: true }),
    next: motion('over'),
    stepIn: motion('into'),
    stepOut: motion('out'),
    stepBack: motion('back'),
    reverseContinue: motion('reverseContinue'),
    [CustomRequest.moveFocus]: handler(focusMove, (move) => call('moveFocus', move)),
    [CustomRequest.setCounting]: handler(v.object({ isOn: v.boolean() }), ({ isOn }) => call('setCounting', isOn)),
    [CustomRequest.describeFocus]: handler(thread, ({ threadId }) => call('describeFocus', threadId)),
  };
}

export function stackRequests(host: DebuggerHost): Handlers {
  const { call } = host;
  return {
    stackTrace: handler(
      v.object({ threadId: integer, startFrame: optional(count), levels: optional(count) }),
      async ({ threadId, startFrame = 0, levels }) => {
        const frames = await call('frames', threadId);
        const page = frames.slice(startFrame, levels ? startFrame + levels : undefined);
        return { stackFrames: page.map((frame) => toStackFrame(frame, host.client)), totalFrames: frames.length };
      },
    ),
    exceptionInfo: handler(thread, async ({ threadId }) => {
      const { kind, message, withoutPlace = message } = await call('failure', threadId);
      return { exceptionId: FAILURE_TITLES[kind], description: withoutPlace, breakMode: 'always' };
    }),
    source: handler(sourceArguments, async ({ source, sourceReference }) => {
      // A client also asks for a file that it can't open.
      if ((source?.sourceReference ?? sourceReference) !== LISTING_REFERENCE) {
        throw new UserError(`${source?.path ?? 'the source'} cannot be read`);
      }
      return { content: await call('listing'), mimeType: LISTING_MIME_TYPE };
    }),
    disassemble: handler(
      v.object({ ...address, instructionOffset: optional(integer), instructionCount: count }),
      async ({ memoryReference, offset = 0, instructionOffset = 0, instructionCount }) => {
        const rows = await call('instructions', memoryReference, offset, instructionOffset, instructionCount);
        return { instructions: rows.map((row) => toInstruction(row, host.client)) };
      },
    ),
  };
}

export function valueRequests(host: DebuggerHost): Handlers {
  const { call } = host;
  const assign = async (subject: Subject, value: string, style: Style): Promise<object> => {
    const view = await call('assign', subject, value, style);
    return { value: view.text, ...toValueDetails(view, host.client) };
  };
  const filter = optional(v.picklist(['indexed', 'named']));
  return {
    scopes: handler(v.object({ frameId: integer }), async (request) => {
      const scopes = (await call('scopes', request.frameId)).map(
        ({ name, reference, holdsRegisters }): DebugProtocol.Scope => {
          return {
            name,
            variablesReference: reference,
            expensive: false,
            presentationHint: holdsRegisters ? 'registers' : undefined,
          };
        },
      );
      return { scopes };
    }),
    variables: handler(
      v.object({ variablesReference: integer, filter, start: optional(count), count: optional(count), format }),
      async ({ variablesReference, format: wanted, ...page }) => {
        const views = await call('variables', variablesReference, page, styleOf(wanted));
        return { variables: views.map((view) => toVariable(view, host.client)) };
      },
    ),
    evaluate: handler(
      v.object({ expression: v.string(), frameId, context: optional(v.string()), format }),
      async (request) => {
        const method = request.context === 'repl' ? 'execute' : 'evaluate';
        const style = request.context === 'clipboard' ? 'brief' : styleOf(request.format);
        const view = await call(method, request.expression, request.frameId, style);
        return { result: view.text, ...toValueDetails(view, host.client) };
      },
    ),
    [CustomRequest.inlineValues]: handler(
      v.object({ frameId: integer, lines: v.array(v.object({ line: count, expressions: v.array(v.string()) })) }),
      async (request) => ({ values: await call('inlineValues', request.frameId, request.lines) }),
    ),
    setVariable: handler(
      v.object({ variablesReference: integer, name: v.string(), value: v.string(), format }),
      (request) =>
        assign({ name: request.name, reference: request.variablesReference }, request.value, styleOf(request.format)),
    ),
    setExpression: handler(v.object({ expression: v.string(), value: v.string(), frameId, format }), (request) =>
      assign({ name: request.expression, frameId: request.frameId }, request.value, styleOf(request.format)),
    ),
  };
}

export function memoryRequests({ call, events }: DebuggerHost): Handlers {
  return {
    readMemory: handler(v.object({ ...address, count }), async (request) => {
      const view = await call('readMemory', request.memoryReference, request.offset ?? 0, request.count);
      events.noteMemoryRead(request.memoryReference, request.offset ?? 0, request.count);
      return {
        address: view.address,
        data: Buffer.from(view.bytes).toString('base64'),
        unreadableBytes: view.unreadable,
      };
    }),
    writeMemory: handler(
      v.object({ ...address, data: v.pipe(v.string(), v.base64()), allowPartial: optional(v.boolean()) }),
      async ({ memoryReference, offset = 0, data, allowPartial }) => {
        const given = new Uint8Array(Buffer.from(data, 'base64'));
        const present = allowPartial ? await call('readMemory', memoryReference, offset, given.length) : undefined;
        const bytes = given.subarray(0, given.length - (present?.unreadable ?? 0));
        await events.whileWriting(memoryReference, call('writeMemory', memoryReference, offset, bytes));
        return { offset, bytesWritten: bytes.length };
      },
    ),
    dataBreakpointInfo: handler(
      v.object({ variablesReference: optional(integer), name: v.string(), frameId }),
      async (request) => {
        try {
          const subject = { name: request.name, reference: request.variablesReference, frameId: request.frameId };
          return { ...(await call('describeWatch', subject)), accessTypes: ['write'], canPersist: false };
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          return { dataId: null, description: error.message };
        }
      },
    ),
  };
}

export function completionRequests(host: DebuggerHost): Handlers {
  return {
    completions: handler(
      v.object({ text: v.string(), line: optional(count), column: count, frameId }),
      async (request) => {
        const { firstLine, firstColumn } = host.client;
        const text = request.text.split('\n')[(request.line ?? firstLine) - firstLine] ?? '';
        const completions = await host.call('complete', text.slice(0, request.column - firstColumn), request.frameId);
        return {
          targets: completions.map(({ label, kind, length }) => ({
            label,
            type: kind,
            start: request.column - length,
            length,
          })),
        };
      },
    ),
  };
}

function styleOf(wanted: { readonly hex?: boolean } | undefined): Style {
  return wanted?.hex ? 'hex' : 'full';
}
