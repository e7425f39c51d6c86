/** The client's breakpoints. They are kept here, since they may come before the launch and outlive a restart. */
import type { DebugProtocol } from '@vscode/debugprotocol';
import * as v from 'valibot';
import type { BreakpointRequest, BreakpointRules, BreakpointSite, BreakpointStatus } from '../core/debugger/model';
import { UserError } from '../core/support/errors';
import type { RemoteDebugger } from './channel';
import { fromClientPath, type Client, toBreakpoint } from './convert';
import { EXCEPTION_FILTERS, toStopFilters } from './exception-filters';
import { count, type Handlers, handler, integer, optional } from './handler';

export interface BreakpointHost {
  readonly client: Client;
  /** The debugger, once it has a program to bind breakpoints to. */
  launched(): Promise<RemoteDebugger | undefined>;
}

type Wanted = Omit<BreakpointRules, 'id'> & BreakpointSite;

const rules = { condition: optional(v.string()), hitCondition: optional(v.string()), logMessage: optional(v.string()) };

export class BreakpointRequests {
  /** By group, and within it by all that the client said, so that one which is sent again keeps its id. */
  private readonly groups = new Map<string, Map<string, BreakpointRequest>>();
  private filters = toStopFilters(EXCEPTION_FILTERS.flatMap((known) => (known.default ? known.filter : [])));
  private lastId = 0;

  constructor(private readonly host: BreakpointHost) {}

  handlers(): Handlers {
    return {
      setBreakpoints: handler(
        v.object({
          source: v.object({ path: optional(v.string()), name: optional(v.string()) }),
          breakpoints: optional(v.array(v.object({ line: count, column: optional(count), ...rules }))),
          lines: optional(v.array(count)),
        }),
        ({ source, lines = [], breakpoints = lines.map((line) => ({ line })) }) => {
          const file = source.path === undefined ? source.name : fromClientPath(source.path, this.host.client);
          if (file === undefined) throw new UserError('malformed request: source has neither a path nor a name');
          const { firstLine } = this.host.client;
          return this.set(
            `file ${file}`,
            breakpoints.map((wanted) => ({ ...wanted, kind: 'line', file, line: wanted.line - firstLine })),
          );
        },
      ),
      setFunctionBreakpoints: handler(
        v.object({ breakpoints: v.array(v.object({ name: v.string(), ...rules })) }),
        ({ breakpoints }) =>
          this.set(
            'functions',
            breakpoints.map((wanted) => ({ ...wanted, kind: 'function' })),
          ),
      ),
      setInstructionBreakpoints: handler(
        v.object({
          breakpoints: v.array(v.object({ instructionReference: v.string(), offset: optional(integer), ...rules })),
        }),
        ({ breakpoints }) =>
          this.set(
            'instructions',
            breakpoints.map(({ instructionReference: reference, offset = 0, ...rest }) => ({
              ...rest,
              kind: 'instruction',
              reference,
              offset,
            })),
          ),
      ),
      setDataBreakpoints: handler(
        v.object({
          breakpoints: v.array(v.object({ dataId: v.string(), accessType: optional(v.string()), ...rules })),
        }),
        ({ breakpoints }) =>
          this.set(
            'data',
            breakpoints.map((wanted) => ({ ...wanted, kind: 'data' })),
          ),
      ),
      setExceptionBreakpoints: handler(v.object({ filters: v.array(v.string()) }), async ({ filters }) => {
        this.filters = toStopFilters(filters);
        await (await this.host.launched())?.call('setFilters', this.filters);
        return {
          breakpoints: filters.map((filter) => ({
            verified: EXCEPTION_FILTERS.some((known) => known.filter === filter),
          })),
        };
      }),
    };
  }

  /** Gives a new debugger all that were set so far, and says what became of them. */
  async bindAll(remote: RemoteDebugger): Promise<DebugProtocol.Breakpoint[]> {
    const groups = [...this.groups].map(([group, requests]) =>
      remote.call('setBreakpoints', group, [...requests.values()]),
    );
    const [statuses] = await Promise.all([Promise.all(groups), remote.call('setFilters', this.filters)]);
    return this.convert(statuses.flat());
  }

  private async set(group: string, wanted: readonly Wanted[]): Promise<{ breakpoints: DebugProtocol.Breakpoint[] }> {
    const remote = await this.host.launched();
    const earlier = this.groups.get(group);
    const current = new Map<string, BreakpointRequest>();
    const requests = wanted.map((breakpoint, index) => {
      const key = JSON.stringify(breakpoint);
      const isRepeated = current.has(key);
      const request = (isRepeated ? undefined : earlier?.get(key)) ?? { ...breakpoint, id: ++this.lastId };
      current.set(isRepeated ? `${key} ${index}` : key, request);
      return request;
    });
    this.groups.set(group, current);
    if (!remote) return { breakpoints: requests.map(({ id }) => ({ id, verified: false, reason: 'pending' })) };
    return { breakpoints: this.convert(await remote.call('setBreakpoints', group, requests)) };
  }

  private convert(statuses: readonly BreakpointStatus[]): DebugProtocol.Breakpoint[] {
    return statuses.map((status) => toBreakpoint(status, this.host.client));
  }
}
