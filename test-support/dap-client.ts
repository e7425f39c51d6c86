/** A DAP client for tests, talking to the adapter in this process or to the built command. */
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { ProtocolServer } from '@vscode/debugadapter/lib/protocol';
import { onTestFinished } from 'vitest';
import { Debugger } from '../core/debugger/debugger';
import { Adapter } from '../debug-adapter/adapter';
import { serve } from '../debug-adapter/channel';

export class DapClient {
  /** Events that no `until` has taken yet. */
  events = [];
  private sequence = 0;
  private readonly arrivals = new EventEmitter().setMaxListeners(0);

  constructor(private readonly send: (message) => void) {}

  receive(message) {
    if (message.type === 'event') this.events.push(message);
    this.arrivals.emit(message.type === 'event' ? 'event' : `response ${message.request_seq}`, message);
  }

  /** The body of the response; a failure throws its message. */
  async request(command: string, parameters?: unknown) {
    const seq = ++this.sequence;
    const answered = once(this.arrivals, `response ${seq}`);
    this.send({ seq, type: 'request', command, arguments: parameters });
    const [response] = await answered;
    if (!response.success) throw new Error(response.message);
    return response.body;
  }

  /** Takes all events up to the first with one of these names. */
  async until(...names: string[]) {
    const position = () => this.events.findIndex(({ event }) => names.includes(event));
    while (position() < 0) await once(this.arrivals, 'event');
    return this.events.splice(0, position() + 1);
  }

  async initialize(client = {}) {
    const capabilities = await this.request('initialize', {
      adapterID: 'lanewise',
      supportsVariableType: true,
      ...client,
    });
    await this.until('initialized');
    return capabilities;
  }
}

/** The debugger shares the test's thread, behind the same channel that a worker has. */
export function connectInProcess() {
  const startThread = () => {
    const { port1, port2 } = new MessageChannel();
    serve(port2, (emit) => new Debugger(emit));
    return Object.assign(port1, { terminate: () => port1.close() });
  };
  const adapter = new Adapter(startThread, () => {});
  const client = new DapClient((message) => adapter.handleMessage(message));
  adapter.onDidSendMessage((message) => client.receive(JSON.parse(JSON.stringify(message))));
  onTestFinished(() => client.request('disconnect'));
  return client;
}

export function connectToCommand() {
  const child = spawn(process.execPath, ['dist/cli.js', 'dap'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const client = new DapClient((message) => {
    const json = JSON.stringify(message);
    child.stdin.write(`Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`);
  });
  const reader = new ProtocolServer();
  reader.handleMessage = (message) => client.receive(message);
  reader.start(child.stdout, child.stdin);
  return { client, child };
}
