/** Times the language server on a long file of compiler output, against llvm-mc on the same file. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, Range, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';
import { BENCHMARKS } from './kernels';
import { sourceOf } from './simulator';
import { bestTime, CLI, lanewise, median, peakMegabytes, REPORT_MEMORY, time } from './timing';

const TARGET = 'gfx942';
const PLACES = 9;
/** About how long a user pauses between an edit and the next look. */
const PAUSE_MILLISECONDS = 500;

export async function benchEditor(folder: string, lineCount: number): Promise<void> {
  const path = join(folder, 'long.s');
  const lines = compilerOutput(lineCount);
  writeFileSync(path, lines.join('\n'));
  const assemble = [
    '-triple=amdgcn-amd-amdhsa',
    `-mcpu=${TARGET}`,
    '-filetype=obj',
    path,
    '-o',
    join(folder, 'long.o'),
  ];
  const baseline = bestTime(() => execFileSync('llvm-mc-22', assemble));
  const row = (action: string, milliseconds: number): void =>
    console.log(`| ${action} | ${milliseconds.toFixed(0)} | ${(milliseconds / baseline).toFixed(2)} |`);
  console.log(`${lines.length} lines for ${TARGET}\n\n| Action | Median, ms | Times llvm-mc |\n|---|---:|---:|`);
  row('llvm-mc', baseline);
  row(
    '`lanewise check`, cold',
    bestTime(() => lanewise('check', path)),
  );

  const server = await startServer(pathToFileURL(path).href, lines.join('\n'));
  const vectorLines = [...lines.keys()].filter((line) => /^\tv_\w+ v\d/.test(lines[line] ?? ''));
  const places = vectorLines.filter((_, index) => index % Math.ceil(vectorLines.length / PLACES) === 0);
  const times = new Map<string, number[]>();
  const measure = async (action: string, work: () => Promise<unknown>): Promise<void> =>
    void times.set(action, [...(times.get(action) ?? []), await time(work)]);
  for (const line of places) {
    const position = { line, character: 2 };
    const register = { line, character: (lines[line] ?? '').indexOf(' v') + 1 };
    await measure('Diagnostics after a keystroke', () => server.edit(Range.create(line, 0, line, 0), 'v_mov_b32 v1\n'));
    await server.edit(Range.create(line, 0, line + 1, 0), '');
    await setTimeout(PAUSE_MILLISECONDS);
    await measure('Hover', () => server.ask('hover', { position }));
    await measure('Completion', () => server.ask('completion', { position }));
    await measure('Pressure hints for a screen', () =>
      server.ask('inlayHint', { range: Range.create(line, 0, line + 60, 0) }),
    );
    await measure("A register's references", () => server.ask('references', { position: register, context: {} }));
  }
  for (const [action, each] of times) row(action, median(each));
  console.log(`\nThe server's peak memory: ${await server.stop()} MB`);
}

/** The simulator's benchmark kernels, over and over under new names. */
function compilerOutput(lineCount: number): string[] {
  const flags = ['-O2', '-w', '-S', '--target=amdgcn-amd-amdhsa', `-mcpu=${TARGET}`, '-nogpulib', '-o', '-'];
  const bodies = BENCHMARKS.filter(({ name }) => name !== 'calls').map((benchmark) => {
    const output = execFileSync('clang-22', [...flags, sourceOf(benchmark)], { encoding: 'utf8' });
    return `${output.slice(output.indexOf('\t.text'), output.indexOf('.end_amdhsa_kernel'))}.end_amdhsa_kernel`;
  });
  const lines = [`.amdgcn_target "amdgcn-amd-amdhsa--${TARGET}"`];
  for (let copy = 0; lines.length < lineCount; copy++) {
    const body = bodies[copy % bodies.length] ?? '';
    lines.push(...body.replaceAll(/\bbench\b|\.L\w+/g, `$&_${copy}`).split('\n'));
  }
  return lines;
}

interface Server {
  /** Waits for the first diagnostics of the new version. */
  edit(range: Range, replacement: string): Promise<void>;
  ask(feature: string, parameters: object): Promise<unknown>;
  /** Gives the peak memory. */
  stop(): Promise<number>;
}

async function startServer(uri: string, content: string): Promise<Server> {
  const child = spawn(process.execPath, [REPORT_MEMORY, CLI, 'lsp', '--stdio']);
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  let version = 0;
  const sendVersion = (event: string, textDocument: object, more: object = {}): Promise<void> =>
    new Promise((resolve) => {
      version++;
      connection.onNotification('textDocument/publishDiagnostics', (push: { version: number }) => {
        if (push.version === version) resolve();
      });
      void connection.sendNotification(`textDocument/${event}`, {
        textDocument: { uri, version, ...textDocument },
        ...more,
      });
    });
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  await sendVersion('didOpen', { languageId: 'amdgpu', text: content });
  return {
    edit: (range, replacement) => sendVersion('didChange', {}, { contentChanges: [{ range, text: replacement }] }),
    ask: (feature, parameters) =>
      connection.sendRequest(`textDocument/${feature}`, { textDocument: { uri }, ...parameters }),
    async stop() {
      await connection.sendRequest('shutdown');
      const [stderr] = await Promise.all([
        text(child.stderr),
        once(child, 'exit'),
        connection.sendNotification('exit'),
      ]);
      return peakMegabytes(stderr);
    },
  };
}
