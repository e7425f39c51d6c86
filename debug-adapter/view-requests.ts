/** The requests of the graphical views. */
import * as v from 'valibot';
import { FORMATS, MEMORY_TYPES, type ViewName, type ViewQuery } from '../core/debugger/views/model';
import { count, type Handlers, handler, integer, optional } from './handler';
import { viewRequest } from './protocol';
import type { DebuggerHost } from './stopped-requests';

/** More rows or columns than any screen has, and all the registers. */
const LONGEST_SPAN = 1024;

const span = v.object({ first: count, count: v.pipe(count, v.maxValue(LONGEST_SPAN)) });
const format = v.picklist(FORMATS);
const shape = {
  expression: v.string(),
  type: optional(v.picklist(MEMORY_TYPES)),
  width: optional(v.pipe(integer, v.minValue(1))),
};

export function viewRequests({ call }: DebuggerHost): Handlers {
  const answer = <Name extends ViewName>(name: Name, schema: v.GenericSchema<unknown, ViewQuery<Name>>): Handlers => ({
    [viewRequest(name)]: handler(v.object({ frameId: optional(integer), query: schema }), async (request) => ({
      answer: await call('view', name, request.query, request.frameId),
    })),
  });
  const lanes = { watches: v.array(v.string()), formats: v.record(v.string(), format), onlyChanged: v.boolean() };
  return {
    ...answer('lanes', v.object({ ...lanes, rows: span })),
    ...answer('assignLane', v.object({ expression: v.string(), format, lane: count, text: v.string() })),
    ...answer('matrices', v.object({})),
    ...answer('waves', v.object({ rows: span })),
    ...answer('selectLane', v.object({ waveId: count, lane: count })),
    ...answer('memories', v.object({})),
    ...answer('memoryTable', v.object({ ...shape, rows: span, columns: span })),
    ...answer('memoryImage', v.object({ ...shape, isColor: v.boolean() })),
    ...answer('assignMemory', v.object({ ...shape, index: count, text: v.string() })),
  };
}
