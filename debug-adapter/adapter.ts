/** The life of a DAP session: its start, its restarts and its end. */
import { Response } from '@vscode/debugadapter/lib/messages';
import { ProtocolServer } from '@vscode/debugadapter/lib/protocol';
import type { DebugProtocol } from '@vscode/debugprotocol';
import * as v from 'valibot';
import { describeError } from '../core/debugger/describe-error';
import type { DebuggerEvent, LaunchRequest } from '../core/debugger/model';
import { UserError } from '../core/support/errors';
import { describeMalformed } from '../core/support/malformed';
import { BreakpointRequests } from './breakpoint-requests';
import { type DebuggerThread, RemoteDebugger } from './channel';
import type { Client } from './convert';
import { Events } from './events';
import { EXCEPTION_FILTERS } from './exception-filters';
import { count, type Handler, type Handlers, handler, optional } from './handler';
import { COUNT_KEY, CURSOR_LINE_KEY, LISTING_KEY, TEXT_KEY } from './protocol';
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

/** The adapter sends no requests, so it is sent no responses. */
const anyRequest = v.object({ type: v.literal('request'), seq: v.number(), command: v.string() });

const initializeArguments = v.object({
  linesStartAt1: optional(v.boolean()),
  columnsStartAt1: optional(v.boolean()),
  pathFormat: optional(v.picklist(['path', 'uri'])),
  supportsVariableType: optional(v.boolean()),
  supportsInvalidatedEvent: optional(v.boolean()),
  supportsMemoryEvent: optional(v.boolean()),
  supportsProgressReporting: optional(v.boolean()),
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
  readonly events = new Events((event) => this.sendEvent(event));
  private remote: RemoteDebugger;
  private readonly breakpoints = new BreakpointRequests(this);
  private readonly handlers: ReadonlyMap<string, Handler>;
  private launch: { readonly request: LaunchRequest; readonly isLoaded: Promise<boolean> } | undefined;
  private isConfigured = false;
  private hasEnded = false;

  constructor(
    private readonly startThread: () => DebuggerThread,
    private readonly exit: () => void,
  ) {
    super();
    this.remote = this.connect();
    const groups = [motionRequests, stackRequests, valueRequests, memoryRequests, completionRequests, viewRequests];
    const all = [this.sessionRequests(), this.breakpoints.handlers(), ...groups.map((requests) => requests(this))];
    this.handlers = new Map(all.flatMap((handlers) => Object.entries(handlers)));
    this.on('close', () => this.disconnect());
    this.on('error', ({ body }: DebugProtocol.Event) => this.events.print('stderr', `${body}\n`));
  }

  get client(): Client {
    return this.events.client;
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

  override handleMessage(message: DebugProtocol.ProtocolMessage): void {
    const result = v.safeParse(anyRequest, message, { abortEarly: true });
    if (result.success) super.handleMessage(message);
    else this.events.print('stderr', `${describeMalformed(result.issues[0])}\n`);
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
    if (request.command === 'initialize' && response.success) this.events.send('initialized');
    if (request.command === 'disconnect') this.disconnect();
  }

  /** A dialog has room for the first of a file's errors, and the console makes links of all. */
  private presentFailure(command: string, message: string): DebugProtocol.Message {
    const showUser = SHOWN_FAILURES.has(command);
    const [first, ...rest] = message.split('\n');
    const isTooLong = showUser && rest.length > 0;
    if (isTooLong) this.events.print('stderr', `${message}\n`);
    const shown = isTooLong ? `${first}\nThe debug console has the rest.` : message;
    // The text goes in as a variable, since braces in a format have a meaning. A name that starts with an
    // underscore would declare it free of the user's data, and fit for telemetry.
    return { id: 1, format: '{message}', variables: { message: shown }, showUser };
  }

  private sessionRequests(): Handlers {
    return {
      initialize: handler(initializeArguments, ({ linesStartAt1 = true, columnsStartAt1 = true, ...client }) => {
        this.events.client = { ...client, firstLine: Number(linesStartAt1), firstColumn: Number(columnsStartAt1) };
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
      if (!request.noDebug) this.events.announce(await this.breakpoints.bindAll(remote));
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
    this.events.endProgress();
    this.events.send('continued', { threadId: 1, allThreadsContinued: true });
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
        this.events.print('stderr', `${describeError(error)}\n`);
        this.end(1);
      });
    });
  }

  private connect(): RemoteDebugger {
    return new RemoteDebugger(this.startThread(), (event) => this.forward(event));
  }

  private forward(event: DebuggerEvent): void {
    if (event.kind === 'exited') this.end(event.exitCode);
    else this.events.forward(event);
  }

  private end(exitCode?: number): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    void this.remote.close();
    this.events.endProgress();
    if (exitCode !== undefined) this.events.send('exited', { exitCode });
    this.events.send('terminated');
  }

  private disconnect(): void {
    this.hasEnded = true;
    void this.remote.close().then(this.exit);
  }
}
