/** The life of a DAP session: its start, its end, and the debugger's events in between. */
import { Event, Response } from '@vscode/debugadapter/lib/messages';
import { ProtocolServer } from '@vscode/debugadapter/lib/protocol';
import type { DebugProtocol } from '@vscode/debugprotocol';
import * as v from 'valibot';
import { describeError } from '../core/debugger/describe-error';
import { type DebuggerEvent, HOST_THREAD, type LaunchRequest } from '../core/debugger/model';
import { UserError } from '../core/support/errors';
import { BreakpointRequests } from './breakpoint-requests';
import { EXCEPTION_FILTERS } from './exception-filters';
import { type DebuggerThread, RemoteDebugger } from './channel';
import { type Origin, toBreakpoint, toPosition, toStopped } from './convert';
import { count, type Handler, type Handlers, handler, optional } from './handler';
import { COUNT_KEY, CURSOR_LINE_KEY, CustomEvent, LISTING_KEY, TEXT_KEY } from './protocol';
import { completionRequests, memoryRequests, motionRequests, stackRequests, valueRequests } from './stopped-requests';
import { viewRequests } from './view-requests';

const CAPABILITIES: DebugProtocol.Capabilities = {
  supportsConfigurationDoneRequest: true,
  supportsConditionalBreakpoints: true,
  supportsHitConditionalBreakpoints: true,
  supportsLogPoints: true,
  supportsFunctionBreakpoints: true,
  supportsInstructionBreakpoints: true,
  supportsDataBreakpoints: true,
  exceptionBreakpointFilters: EXCEPTION_FILTERS,
  supportsExceptionInfoRequest: true,
  supportsEvaluateForHovers: true,
  supportsClipboardContext: true,
  supportsValueFormattingOptions: true,
  supportsSetVariable: true,
  supportsSetExpression: true,
  supportsCompletionsRequest: true,
  completionTriggerCharacters: ['.', '$', ' '],
  supportsStepBack: true,
  supportsSteppingGranularity: true,
  supportsDisassembleRequest: true,
  supportsReadMemoryRequest: true,
  supportsWriteMemoryRequest: true,
  supportsRestartRequest: true,
  supportsTerminateRequest: true,
};

const initializeArguments = v.object({
  linesStartAt1: optional(v.boolean()),
  columnsStartAt1: optional(v.boolean()),
  pathFormat: optional(v.picklist(['path', 'uri'])),
  supportsInvalidatedEvent: optional(v.boolean()),
});

const launchArguments = v.pipe(
  v.looseObject({
    noDebug: optional(v.boolean()),
    [COUNT_KEY]: optional(v.boolean()),
    [TEXT_KEY]: optional(v.string()),
    [LISTING_KEY]: optional(v.string()),
    [CURSOR_LINE_KEY]: optional(count),
  }),
  v.transform(
    (configuration): LaunchRequest => ({
      configuration,
      noDebug: configuration.noDebug ?? false,
      counts: configuration[COUNT_KEY],
      text: configuration[TEXT_KEY],
      listingName: configuration[LISTING_KEY],
      cursorLine: configuration[CURSOR_LINE_KEY] && configuration[CURSOR_LINE_KEY] - 1,
    }),
  ),
);

/** The client shows these failures in a dialog; it has better places for the others. */
const SHOWN_FAILURES = new Set(['launch', 'restart']);

export class Adapter extends ProtocolServer {
  origin: Origin = { line: 1, column: 1, usesUris: false };
  private remote: RemoteDebugger;
  private readonly breakpoints = new BreakpointRequests(this);
  private readonly handlers: ReadonlyMap<string, Handler>;
  private launch: { readonly request: LaunchRequest; readonly isLoaded: Promise<boolean> } | undefined;
  private isConfigured = false;
  private hasEnded = false;
  private acceptsInvalidation = false;

  constructor(
    private readonly startThread: () => DebuggerThread,
    private readonly exit: () => void,
  ) {
    super();
    // The thread loads its code while the client is still getting ready.
    this.remote = this.connect();
    const groups = [motionRequests, stackRequests, valueRequests, memoryRequests, completionRequests, viewRequests];
    const all = [this.sessionRequests(), this.breakpoints.handlers(), ...groups.map((requests) => requests(this))];
    this.handlers = new Map(all.flatMap((handlers) => Object.entries(handlers)));
    this.on('close', () => this.disconnect());
    this.on('error', ({ body }: DebugProtocol.Event) => this.print('stderr', `${body}\n`));
  }

  readonly call: RemoteDebugger['call'] = (method, ...parameters) =>
    this.launched().then((remote) => {
      if (!remote) throw new UserError('no kernel is being debugged');
      return remote.call(method, ...parameters);
    });

  /** A run without debugging keeps the thread busy, so nothing is sent to it. */
  async launched(): Promise<RemoteDebugger | undefined> {
    const isLoaded = await this.launch?.isLoaded;
    return isLoaded && !this.launch?.request.noDebug && !this.hasEnded ? this.remote : undefined;
  }

  protected override dispatchRequest(request: DebugProtocol.Request): void {
    void this.answer(request);
  }

  private async answer(request: DebugProtocol.Request): Promise<void> {
    const response: DebugProtocol.Response = new Response(request);
    try {
      const handle = this.handlers.get(request.command);
      if (!handle) throw new UserError(`the request '${request.command}' is not supported`);
      response.body = await handle(request.arguments);
    } catch (error) {
      response.success = false;
      response.message = describeError(error);
      response.body = { error: this.presentFailure(request.command, response.message) };
    }
    this.sendResponse(response);
    if (request.command === 'initialize' && response.success) this.sendEvent(new Event('initialized'));
    if (request.command === 'disconnect') this.disconnect();
  }

  /** A dialog has room for the first of a file's errors, and the console makes links of all. */
  private presentFailure(command: string, message: string): DebugProtocol.Message {
    const showUser = SHOWN_FAILURES.has(command);
    const [first, ...rest] = message.split('\n');
    const isTooLong = showUser && rest.length > 0;
    if (isTooLong) this.print('stderr', `${message}\n`);
    const shown = isTooLong ? `${first}\nThe debug console has the rest.` : message;
    // The text goes in as a variable, since braces in a format have a meaning. A name that starts with an
    // underscore would declare it free of the user's data, and fit for telemetry.
    return { id: 1, format: '{message}', variables: { message: shown }, showUser };
  }

  private sessionRequests(): Handlers {
    return {
      initialize: handler(initializeArguments, ({ linesStartAt1 = true, columnsStartAt1 = true, ...client }) => {
        this.origin = {
          line: Number(linesStartAt1),
          column: Number(columnsStartAt1),
          usesUris: client.pathFormat === 'uri',
        };
        this.acceptsInvalidation = client.supportsInvalidatedEvent ?? false;
        return CAPABILITIES;
      }),
      launch: handler(launchArguments, (request) => {
        if (this.launch) throw new UserError('this session has been launched already');
        return this.load(request);
      }),
      restart: handler(v.object({ arguments: optional(launchArguments) }), (restart) =>
        this.restart(restart.arguments),
      ),
      configurationDone: () => {
        if (!this.isConfigured) void this.launch?.isLoaded.then((isLoaded) => isLoaded && this.run());
        this.isConfigured = true;
      },
      threads: async () => ({ threads: (await (await this.launched())?.call('threads')) ?? [] }),
      pause: () => {
        if (this.launch?.request.noDebug) throw new UserError("a run without debugging can't be paused");
        this.call('pause').catch(() => {});
      },
      terminate: () => void setImmediate(() => this.end()),
      disconnect: () => {},
    };
  }

  private async load(request: LaunchRequest): Promise<void> {
    const { remote, isConfigured } = this;
    const loading = remote.call('launch', request).then(async () => {
      if (!request.noDebug) this.announce(await this.breakpoints.bindAll(remote));
    });
    this.launch = {
      request,
      isLoaded: loading.then(
        () => true,
        () => false,
      ),
    };
    await loading;
    if (isConfigured) this.run();
  }

  private async restart(request: LaunchRequest | undefined = this.launch?.request): Promise<void> {
    if (!request) throw new UserError('nothing has been launched');
    void this.remote.close();
    const remote = this.connect();
    this.remote = remote;
    this.hasEnded = false;
    this.sendEvent(new Event('continued', { threadId: 1, allThreadsContinued: true }));
    try {
      await this.load(request);
    } catch (error) {
      if (this.remote === remote) this.end();
      throw error;
    }
  }

  /** After the response that is on its way, so that no event of the run comes before it. */
  private run(): void {
    const { remote } = this;
    setImmediate(() => {
      remote.call('start').catch((error: unknown) => {
        if (this.hasEnded || this.remote !== remote) return;
        this.print('stderr', `${describeError(error)}\n`);
        this.end(1);
      });
    });
  }

  private connect(): RemoteDebugger {
    return new RemoteDebugger(this.startThread(), (event) => this.forward(event));
  }

  private forward(event: DebuggerEvent): void {
    switch (event.kind) {
      case 'stopped':
        this.sendEvent(new Event(CustomEvent.focus, event.focus));
        return this.sendEvent(new Event('stopped', toStopped(event.stop, event.focus.threadId)));
      case 'hostPaused':
        return this.sendEvent(new Event('stopped', toStopped({ reason: 'pause' }, HOST_THREAD.id)));
      case 'compiled':
        return this.sendEvent(new Event(CustomEvent.compiled, { messages: event.messages }));
      case 'breakpoints':
        return this.announce(event.changed.map((status) => toBreakpoint(status, this.origin)));
      case 'running':
        return this.sendEvent(new Event('continued', { threadId: event.threadId, allThreadsContinued: true }));
      case 'output':
        return this.print(event.category, event.text, event.place && toPosition(event.place, this.origin));
      case 'draft':
        return this.sendEvent(new Event(CustomEvent.draft, { configuration: event.configuration }));
      case 'counts':
        return this.sendEvent(new Event(CustomEvent.counts, { lines: event.lines }));
      case 'edited':
        if (event.focus) this.sendEvent(new Event(CustomEvent.focus, event.focus));
        // Naming more than the variables would make VS Code move its focus.
        if (this.acceptsInvalidation) this.sendEvent(new Event('invalidated', { areas: ['variables'] }));
        return;
      case 'exited':
        return this.end(event.exitCode);
    }
  }

  private announce(breakpoints: readonly DebugProtocol.Breakpoint[]): void {
    for (const breakpoint of breakpoints) this.sendEvent(new Event('breakpoint', { reason: 'changed', breakpoint }));
  }

  private print(category: string, output: string, position?: object): void {
    this.sendEvent(new Event('output', { category, output, ...position }));
  }

  private end(exitCode?: number): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    void this.remote.close();
    if (exitCode !== undefined) this.sendEvent(new Event('exited', { exitCode }));
    this.sendEvent(new Event('terminated'));
  }

  private disconnect(): void {
    this.hasEnded = true;
    void this.remote.close().then(this.exit);
  }
}
