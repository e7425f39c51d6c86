/** Times what a user waits for, through the debug adapter's standard streams. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ProtocolClient } from '@vscode/debugadapter-testsupport/lib/protocolClient';
import { loopKernel, loopLaunch } from './loop-kernel';
import { bestTime, CLI, lanewise, time } from './timing';

const INSTRUCTIONS = 2000;
const ROUNDS = 9;
const DISTANT_TURNS = 100_000;

const KERNEL = loopKernel(INSTRUCTIONS);
const SHORT_KERNEL = ['v_lshl_add_u32 v1, ttmp9, 6, v0', 's_endpgm'];

export class Client extends ProtocolClient {
  private readonly child: ChildProcess;
  private threadId = 1;

  constructor() {
    super();
    const child = spawn(process.execPath, [CLI, 'dap'], { stdio: ['pipe', 'pipe', 'inherit'] });
    this.child = child;
    this.connect(child.stdout, child.stdin);
  }

  async launch(program: string, grid: number, turns: number, breakpoint: object, sanitize = true): Promise<void> {
    await this.start({ ...loopLaunch(program, grid, turns), program, sanitize }, breakpoint);
  }

  async start(launch: { readonly program: string; readonly sanitize: boolean }, breakpoint: object): Promise<void> {
    await this.send('initialize', { adapterID: 'lanewise' });
    await this.send('launch', launch);
    await this.send('setBreakpoints', { source: { path: launch.program }, breakpoints: [breakpoint] });
    await this.move('configurationDone');
  }

  /** Waits for the stop, and asks for all that VS Code shows of it. */
  async move(command: string, parameters: object = {}): Promise<void> {
    const stopped = once(this, 'stopped');
    await this.send(command, { threadId: this.threadId, ...parameters });
    const [{ body }] = await stopped;
    if (body.reason === 'exception') throw new Error(body.text);
    this.threadId = body.threadId;
    await this.send('threads', {});
    const [frame] = (await this.send('stackTrace', { threadId: this.threadId })).body.stackFrames;
    const scopes: { variablesReference: number }[] = (await this.send('scopes', { frameId: frame?.id ?? 0 })).body
      .scopes;
    await Promise.all(scopes.map(({ variablesReference }) => this.send('variables', { variablesReference })));
  }

  focus(workgroup: number): Promise<void> {
    return this.move('evaluate', { expression: `focus ${workgroup}`, context: 'repl' });
  }

  async close(): Promise<void> {
    await Promise.all([once(this.child, 'exit'), this.send('disconnect', {})]);
  }
}

export async function benchDebugger(folder: string): Promise<void> {
  const [program, short] = [join(folder, 'long.s'), join(folder, 'short.s')];
  writeFileSync(program, KERNEL.join('\n'));
  writeFileSync(short, SHORT_KERNEL.join('\n'));
  const middle = { line: INSTRUCTIONS / 2 };
  console.log('| Action | Median, ms | Slowest, ms |\n|---|---:|---:|');

  await report('Launch to a breakpoint after 1,000 instructions', () => timeLaunch(program, 1000, middle));
  await withSession(program, 1, { ...middle, condition: 'blockIdx.x == 500' }, async (client) => {
    await report('Step', () => time(() => client.move('next')));
    await report('Step back', () => time(() => client.move('stepBack')));
    await report('Focus a workgroup that has not started', (round) => time(() => client.focus(900 + round)));
    await report('Focus a workgroup that has finished', (round) => time(() => client.focus(450 - 50 * round)));
  });
  await withSession(program, 1e9, { line: 1 }, (client) =>
    report('Pause', async () => {
      await client.send('continue', { threadId: 1 });
      await setTimeout(200);
      return time(() => client.move('pause'));
    }),
  );

  const distant = join(folder, 'distant.json');
  writeFileSync(distant, JSON.stringify(loopLaunch(program, 1, DISTANT_TURNS)));
  await report(
    '`lanewise run` of 400 million instructions',
    async () => bestTime(() => lanewise('run', distant), 1),
    3,
  );
  await report(
    'Launch to a breakpoint at their end, sanitizer off',
    () => timeLaunch(program, 1, { line: KERNEL.length }, DISTANT_TURNS, false),
    3,
  );

  const million = 1_000_000;
  const conditions = [`blockIdx.x == ${million - 1} && threadIdx.x == 5`, `v1 == ${million * 64 - 1}`];
  for (const condition of conditions) {
    const action = `Launch to \`${condition}\` in a million workgroups of two instructions`;
    await report(action, () => timeLaunch(short, million, { line: 2, condition }), 1);
  }
}

async function timeLaunch(
  program: string,
  grid: number,
  breakpoint: object,
  turns = 1,
  sanitize = true,
): Promise<number> {
  const started = performance.now();
  const client = new Client();
  await client.launch(program, grid, turns, breakpoint, sanitize);
  const elapsed = performance.now() - started;
  await client.close();
  return elapsed;
}

async function withSession(
  program: string,
  turns: number,
  breakpoint: object,
  use: (client: Client) => Promise<void>,
): Promise<void> {
  const client = new Client();
  await client.launch(program, 1000, turns, breakpoint);
  await client.send('setBreakpoints', { source: { path: program }, breakpoints: [] });
  await use(client);
  await client.close();
}

export async function report(
  action: string,
  measure: (round: number) => Promise<number>,
  rounds = ROUNDS,
): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) times.push(await measure(round));
  times.sort((left, right) => left - right);
  console.log(`| ${action} | ${times[rounds >> 1]?.toFixed(0)} | ${times.at(-1)?.toFixed(0)} |`);
}
