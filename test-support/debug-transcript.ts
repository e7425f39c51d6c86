/**
 * Debugging sessions as text. Lines that start with `> ` are what the user does, and the others what is seen.
 * Source lines are named by their text, so transcripts don't depend on line numbers.
 *
 *   break TEXT [if CONDITION] [hits COUNT] [log MESSAGE]   on the first line that holds TEXT
 *   break function NAME · break data EXPRESSION [if CONDITION] · clear · ignore comments
 *   start · restart · continue · next · step in · step out · step back · reverse continue · pause
 *   next instruction · run (continue, without waiting for a stop) · wait · select THREAD
 *   stack · threads · exception · open SCOPE/ROW… [START COUNT] · set SCOPE/ROW… = VALUE · complete TEXT
 *
 * Anything else is typed into the debug console.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { expect } from 'vitest';
import { connectInProcess, type DapClient } from './dap-client';
import { scratchFolder } from './tools';

const MOTIONS = {
  continue: ['continue'],
  next: ['next'],
  'step in': ['stepIn'],
  'step out': ['stepOut'],
  'step back': ['stepBack'],
  'reverse continue': ['reverseContinue'],
  'next instruction': ['next', 'instruction'],
  pause: ['pause'],
  restart: ['restart'],
  start: ['configurationDone'],
};

export function fixture(name: string) {
  return resolve('test-fixtures/debugger', name);
}

/** Saves code for one test, and gives its path. */
export function programOf(text: string, name = 'kernel.s') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, text);
  return path;
}

/** `files` are searched for a breakpoint's text after the program. Gives the session, for further questions. */
export async function check(launch, transcript: string, files: string[] = []) {
  const client = connectInProcess();
  await client.initialize();
  await client.request('launch', launch);
  const user = new User(client, [launch.program, ...files]);
  await user.play(transcript);
  return user;
}

class User {
  threadId = 0;
  frameId = 0;
  private readonly breakpoints = new Map<string, object[]>();

  constructor(
    readonly client: DapClient,
    private readonly files: string[],
  ) {}

  async play(transcript: string) {
    const expected = transcript
      .trim()
      .split('\n')
      .map((line) => line.trim());
    const seen = [];
    for (const line of expected.filter((text) => text.startsWith('> '))) {
      const answer = await this.act(line.slice(2)).catch((error) => [`error: ${error.message}`]);
      const text = answer.join('\n').replaceAll(`${dirname(this.files[0])}/`, '');
      seen.push(
        line,
        ...text
          .split('\n')
          .map((part) => part.trim())
          .filter((part) => part !== ''),
      );
    }
    // Where buffers lie is the simulator's business.
    expect(seen.join('\n').replace(/0x7f00[\da-f]{8}/g, 'ADDRESS')).toBe(expected.join('\n'));
  }

  async value(expression: string) {
    return (await this.client.request('evaluate', { expression, frameId: this.frameId, context: 'watch' })).result;
  }

  async act(action: string): Promise<string[]> {
    const [, verb, rest] = /^(\S+)\s*(.*)$/.exec(action);
    const { client, threadId } = this;
    if (Object.hasOwn(MOTIONS, action)) {
      const [command, granularity] = MOTIONS[action];
      await client.request(command, { threadId, granularity });
      return this.awaitStop();
    }
    switch (verb) {
      case 'break':
        return this.addBreakpoint(rest);
      case 'clear':
        for (const [group] of this.breakpoints) await this.sendBreakpoints(group, []);
        return [];
      case 'ignore':
        return client.request('setExceptionBreakpoints', { filters: [] }).then(() => []);
      case 'run':
        return client.request('continue', { threadId }).then(() => []);
      case 'wait':
        return this.awaitStop();
      case 'select':
        return [await this.select(Number(rest))];
      case 'stack':
        return Promise.all((await this.frames()).map(async (frame) => `${frame.name}: ${await this.textAt(frame)}`));
      case 'threads':
        return (await client.request('threads')).threads.map(({ name }) => name);
      case 'exception':
        return client
          .request('exceptionInfo', { threadId })
          .then((info) => [`${info.exceptionId}: ${info.description}`]);
      case 'open':
        return this.open(rest);
      case 'set':
        return this.set(rest);
      case 'complete': {
        const { targets } = await client.request('completions', { text: rest, column: rest.length + 1 });
        return [targets.map(({ start, label }) => rest.slice(0, start - 1) + label).join(', ')];
      }
      default:
        return this.type(action);
    }
  }

  private async type(expression: string) {
    const frameId = this.frameId || undefined;
    const { result } = await this.client.request('evaluate', { expression, frameId, context: 'repl' });
    const hasMoved = this.client.events.some(({ event }) => event === 'stopped');
    return hasMoved ? this.awaitStop() : [result];
  }

  private async awaitStop() {
    const events = await this.client.until('stopped', 'terminated');
    const lines = [];
    let focus;
    for (const { event, body } of events) {
      if (event === 'output') lines.push(body.output);
      if (event === 'exited') lines.push(`exited with ${body.exitCode}`);
      if (event === 'lanewise/draft') lines.push(`drafted a launch of ${body.configuration.kernel}`);
      if (event === 'lanewise/focus') focus = body;
      if (event === 'stopped') lines.push(`${body.reason} in ${focus.label}: ${await this.select(body.threadId)}`);
    }
    return lines;
  }

  private async select(threadId: number) {
    this.threadId = threadId;
    const [top] = await this.frames();
    this.frameId = top.id;
    return this.textAt(top);
  }

  private async frames() {
    return (await this.client.request('stackTrace', { threadId: this.threadId })).stackFrames;
  }

  private async textAt({ source, line }) {
    const text = source.sourceReference
      ? (await this.client.request('source', source)).content
      : readFileSync(source.path, 'utf8');
    return text
      .split('\n')
      [line - 1].replace(/\s*(;|\/\/).*/s, '')
      .trim();
  }

  private async addBreakpoint(text: string) {
    const [, kind, name, condition, hitCondition, logMessage] =
      /^(?:(function|data) )?(.*?)(?: if (.*?))?(?: hits (.*?))?(?: log (.*))?$/.exec(text);
    const rules = { condition, hitCondition, logMessage };
    let [group, breakpoint] = [kind, { name, ...rules }];
    if (kind === 'data') {
      const { dataId, description } = await this.client.request('dataBreakpointInfo', { name, frameId: this.frameId });
      if (dataId === null) return [`refused: ${description}`];
      breakpoint = { dataId, ...rules };
    } else if (!kind) {
      group = this.files.find((file) => readFileSync(file, 'utf8').includes(name));
      if (!group) throw new Error(`no line of ${basename(this.files[0])} holds ${name}`);
      breakpoint = {
        line:
          readFileSync(group, 'utf8')
            .split('\n')
            .findIndex((line) => line.includes(name)) + 1,
        ...rules,
      };
    }
    const status = (await this.sendBreakpoints(group, [...(this.breakpoints.get(group) ?? []), breakpoint])).at(-1);
    if (!status.verified) return [`unverified: ${status.message}`];
    return status.line === breakpoint.line ? [] : [`bound to: ${await this.textAt(status)}`];
  }

  private async sendBreakpoints(group: string, breakpoints: object[]) {
    this.breakpoints.set(group, breakpoints);
    const command = { function: 'setFunctionBreakpoints', data: 'setDataBreakpoints' }[group] ?? 'setBreakpoints';
    return (await this.client.request(command, { source: { path: group }, breakpoints })).breakpoints;
  }

  private async open(text: string) {
    const [, path, start, count] = /^(.*?)(?: (\d+) (\d+))?$/.exec(text);
    const rows = await this.rowsOf(
      await this.referenceOf(path),
      start && { start: Number(start), count: Number(count) },
    );
    return rows.map(({ name, value }) => (value === undefined ? name : `${name} = ${value}`));
  }

  private async set(text: string) {
    const [, path, name, value] = /^(.*)\/([^/]*) = (.*)$/.exec(text);
    const variablesReference = await this.referenceOf(path);
    return [(await this.client.request('setVariable', { variablesReference, name, value })).value];
  }

  private async referenceOf(path: string) {
    let reference: number | undefined;
    for (const name of path.split('/').filter((part) => part !== '')) {
      reference = (await this.rowsOf(reference)).find((row) => row.name === name).variablesReference;
    }
    return reference;
  }

  private async rowsOf(variablesReference: number | undefined, page = {}) {
    if (variablesReference === undefined)
      return (await this.client.request('scopes', { frameId: this.frameId })).scopes;
    return (await this.client.request('variables', { variablesReference, ...page })).variables;
  }
}
