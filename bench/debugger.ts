/** Times what a user waits for, through the debug adapter's standard streams. */
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { ProtocolClient } from '@vscode/debugadapter-testsupport/lib/protocolClient';
import { CLI } from './timing';

const INSTRUCTIONS = 2000;
const ROUNDS = 9;

/** Beyond all that is loaded, so that the sanitizer finds no race. */
const RESULTS_OFFSET = 1 << 20;

/** A loop over straight code with loads and stores. The launch gives the number of turns in s2. */
const KERNEL = [
  'v_lshl_add_u32 v1, ttmp9, 6, v0',
  'v_lshlrev_b32 v1, 2, v1',
  '.Lloop:',
  ...Array.from({ length: INSTRUCTIONS }, (_, index) => instructionAt(index)),
  's_sub_co_u32 s2, s2, 1',
  's_cmp_lg_u32 s2, 0',
  's_cbranch_scc1 .Lloop',
  's_endpgm',
];

const SHORT_KERNEL = ['v_lshl_add_u32 v1, ttmp9, 6, v0', 's_endpgm'];

class Client extends ProtocolClient {
  private readonly child: ChildProcess;
  private threadId = 1;

  constructor() {
    super();
    const child = spawn(process.execPath, [CLI, 'dap'], { stdio: ['pipe', 'pipe', 'inherit'] });
    this.child = child;
    this.connect(child.stdout, child.stdin);
  }

  async launch(program: string, grid: number, turns: number, breakpoint: object): Promise<void> {
    const buffers = { data: { type: 'f32', count: 1 << 20, fill: 'iota' } };
    const registers = { 's[0:1]': '&data', s2: turns };
    await this.send('initialize', { adapterID: 'lanewise' });
    await this.send('launch', { program, target: 'gfx1201', grid: [grid], block: [64], buffers, registers });
    await this.send('setBreakpoints', { source: { path: program }, breakpoints: [breakpoint] });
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

  const million = 1_000_000;
  const conditions = [`blockIdx.x == ${million - 1} && threadIdx.x == 5`, `v1 == ${million * 64 - 1}`];
  for (const condition of conditions) {
    const action = `Launch to \`${condition}\` in a million workgroups of two instructions`;
    await report(action, () => timeLaunch(short, million, { line: 2, condition }), 1);
  }
}

async function timeLaunch(program: string, grid: number, breakpoint: object): Promise<number> {
  const started = performance.now();
  const client = new Client();
  await client.launch(program, grid, 1, breakpoint);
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

async function time(action: () => Promise<void>): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

async function report(action: string, measure: (round: number) => Promise<number>, rounds = ROUNDS): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) times.push(await measure(round));
  times.sort((left, right) => left - right);
  console.log(`| ${action} | ${times[rounds >> 1]?.toFixed(0)} | ${times.at(-1)?.toFixed(0)} |`);
}

function instructionAt(index: number): string {
  const register = (distance: number): string => `v${2 + ((index + distance) % 120)}`;
  const instructions = [
    `global_load_b32 ${register(0)}, v1, s[0:1] offset:${index * 4}`,
    's_wait_loadcnt 0',
    `v_fma_f32 ${register(0)}, ${register(7)}, ${register(19)}, ${register(118)}`,
    `v_add_nc_u32 ${register(0)}, ${index}, ${register(3)}`,
    `s_add_co_u32 s4, s4, ${index}`,
    `v_cmp_lt_f32 vcc_lo, ${register(1)}, ${register(2)}`,
    `v_cndmask_b32 ${register(0)}, ${register(5)}, ${register(9)}, vcc_lo`,
    `v_mul_f32 ${register(0)}, ${register(11)}, ${register(13)}`,
    `v_xor_b32 ${register(0)}, s4, ${register(17)}`,
    `global_store_b32 v1, ${register(119)}, s[0:1] offset:${RESULTS_OFFSET}`,
  ];
  return instructions[index % instructions.length] ?? '';
}
