/** `npm run fuzz -- [SUBJECT...]`: one subject after the other, each in a process with caps on time and memory. */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { countOf } from '../core/support/wording';
import type { Report } from './runner';
import { SUBJECTS } from './subject';

/** A source that runs into the assembler's limits takes a few seconds, and several times that on a busy machine. */
const CASE_MILLISECONDS = 30_000;
const HEAP_MEGABYTES = 1024;
const PROCESS_BYTES = 1536 << 20;
const SHOWN_STACK_LINES = 5;
const FOLDER = resolve('.cache/fuzz');

class Campaign {
  /** By where they were thrown, since one fault is found again and again. */
  readonly finds = new Set<string>();
  private nextSeed: number;
  private input: string | Uint8Array = '';
  private deadline: number | undefined;

  constructor(
    private readonly subject: string,
    private readonly firstSeed: number,
    private readonly seconds: number,
  ) {
    this.nextSeed = firstSeed;
  }

  async run(): Promise<void> {
    do await this.runProcess();
    while (!this.isOver);
    const cases = `${countOf(this.nextSeed - this.firstSeed, 'case')} from seed ${this.firstSeed}`;
    console.log(`${this.subject}: ${countOf(this.finds.size, 'find')} in ${cases}, ${this.seconds} s`);
  }

  private get isOver(): boolean {
    return this.deadline !== undefined && Date.now() > this.deadline;
  }

  /** Until the time is over, or a case ends the process or breaks a cap. */
  private async runProcess(): Promise<void> {
    const startSeed = this.nextSeed;
    const child = fork(new URL('runner.ts', import.meta.url), [this.subject, FOLDER, String(startSeed)], {
      execArgv: [...process.execArgv, `--max-old-space-size=${HEAP_MEGABYTES}`],
      serialization: 'advanced',
    });
    let watchdog: NodeJS.Timeout | undefined;
    const end = (find?: string): void => {
      if (find !== undefined) this.record(find);
      child.kill('SIGKILL');
    };
    child.on('message', (report: Report) => {
      if (child.killed) return;
      if (report.kind === 'find') return this.record(report.stack);
      clearTimeout(watchdog);
      if (report.memory > PROCESS_BYTES) return end(`the process grew to ${report.memory >> 20} MB`);
      if (this.isOver) return end();
      this.deadline ??= Date.now() + this.seconds * 1000;
      [this.nextSeed, this.input] = [report.seed + 1, report.input];
      watchdog = setTimeout(() => end(`seed ${report.seed} ran for over ${CASE_MILLISECONDS} ms`), CASE_MILLISECONDS);
    });
    await once(child, 'close');
    clearTimeout(watchdog);
    if (child.killed) return;
    if (this.nextSeed === startSeed) throw new Error(`${this.subject} could not be set up`);
    this.record(`seed ${this.nextSeed - 1} ended the process`);
  }

  private record(description: string): void {
    const lines = description.split('\n');
    const origin = lines.find((line) => /^\s+at .*core/.test(line)) ?? description;
    if (this.finds.has(origin)) return;
    this.finds.add(origin);
    const path = join(FOLDER, `${this.subject}-${this.nextSeed - 1}`);
    writeFileSync(path, this.input);
    console.log(
      `${path}\n${lines
        .slice(0, SHOWN_STACK_LINES)
        .map((line) => line.slice(0, 200))
        .join('\n')}\n`,
    );
  }
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '60' }, seed: { type: 'string', default: '1' } },
});
const names = Object.keys(SUBJECTS);
const [seed, seconds] = [Number(values.seed), Number(values.seconds)];
if (!positionals.every((name) => names.includes(name)) || !Number.isInteger(seed) || !(seconds >= 0)) {
  console.error(`usage: npm run fuzz -- [--seconds 60] [--seed 1] [${names.join(' ')}]`);
  process.exit(2);
}
mkdirSync(FOLDER, { recursive: true });
for (const name of positionals.length > 0 ? positionals : names) {
  const campaign = new Campaign(name, seed, seconds);
  await campaign.run();
  if (campaign.finds.size > 0) process.exitCode = 1;
}
