/** Times the answers that the graphical views wait for, at the largest sizes. */
import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pressureSeries, registerLives } from '../core/analysis/resources/pressure-plot';
import { SourceModel } from '../core/analysis/source/source-model';
import { Debugger } from '../core/debugger/debugger';
import type { ViewName, ViewQuery } from '../core/debugger/views/model';
import { bestTime } from './timing';

const ROUNDS = 9;
const PLOTTED_LINES = 100_000;
const IN_SIGHT = { first: 128, count: 32 };

/** Fills all 512 registers with floats of many digits. */
const FILLING = [
  'v_cvt_f32_u32 v1, v0',
  ...Array.from({ length: 254 }, (_, index) => `v_add_f32 v${index + 2}, 0.1, v${index + 1}`),
  ...Array.from({ length: 256 }, (_, index) => `v_accvgpr_write_b32 a${index}, v${index}`),
  's_endpgm ; Break here',
];

export async function benchViews(folder: string): Promise<void> {
  const stopped = await stopInLargeLaunch(folder);
  const ask = (name: ViewName, query: ViewQuery<ViewName>) => () => stopped.view(name, query, undefined);
  const lanes = { watches: [], formats: {}, onlyChanged: false };
  const actions: Record<string, () => unknown> = {
    '32 rows of 512 registers, in 64 lanes': ask('lanes', { ...lanes, rows: IN_SIGHT }),
    'All 512 rows, for CSV': ask('lanes', { ...lanes, rows: { first: 0, count: 512 } }),
    'The map of a million workgroups': ask('waves', { rows: { first: 0, count: 32 } }),
    '32 rows of a buffer of 64 MiB': ask('memoryTable', {
      expression: 'x',
      rows: IN_SIGHT,
      columns: { first: 0, count: 16 },
    }),
    'That buffer as an image': ask('memoryImage', { expression: 'x', isColor: false }),
    'Pressure and live ranges of an analysed kernel of 100,000 lines': plotting(),
  };
  console.log('| Data | ms |\n|---|---:|');
  for (const [title, action] of Object.entries(actions)) {
    console.log(`| ${title} | ${bestTime(() => JSON.stringify(action()), ROUNDS).toFixed(1)} |`);
  }
}

async function stopInLargeLaunch(folder: string): Promise<Debugger> {
  const program = join(folder, 'filling.s');
  writeFileSync(program, FILLING.join('\n'));
  const buffers = { x: { type: 'f32', count: 1 << 24, fill: 'iota' } };
  const configuration = { program, target: 'gfx942', grid: [1000, 1000], block: [64], buffers, sanitize: false };
  const events = new EventEmitter();
  const target = new Debugger(({ kind }) => events.emit(kind));
  await target.launch({ configuration, noDebug: false });
  target.setFilters({ comments: true, end: false, findings: [] });
  await Promise.all([once(events, 'stopped'), target.start()]);
  return target;
}

function plotting(): () => unknown {
  const lineAt = (_: unknown, index: number): string =>
    `v_add_f32 v${index % 256}, v${(index * 7) % 256}, v${(index * 13) % 256}`;
  const text = Array.from({ length: PLOTTED_LINES }, lineAt).join('\n');
  const { routines } = new SourceModel({ path: 'long.s', text }, { target: 'gfx942' }).program;
  return () => routines.map((routine) => [pressureSeries(routine), registerLives(routine)]);
}
