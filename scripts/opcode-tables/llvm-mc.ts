/** llvm-mc as a black box. Questions asked in the same turn of the event loop share one process. */
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface LlvmMc {
  assemble(line: string): Promise<Assembled>;
  /** The text of the instruction at the start of `words`, if there is one. */
  disassemble(words: readonly number[]): Promise<string | undefined>;
}

export type Assembled =
  | { readonly words: readonly number[]; readonly text: string; readonly error?: undefined }
  | { readonly error: string; readonly words?: undefined; readonly text?: undefined };

interface Output {
  readonly stdout: string;
  readonly stderr: string;
}

/** Returns nothing if llvm-mc crashed, as it does on some encodings. */
type Run = (flags: readonly string[], input: string) => Output | undefined;

const BATCH_SIZE = 8000;
const SEPARATOR = { word: 0xbf80_5eed, text: '\ts_nop 0x5eed\n' };

/** `attributes` is the value of `-mattr`. */
export function openLlvmMc(processor: string, attributes = ''): LlvmMc {
  const run: Run = (flags, input) => {
    const options = ['-triple=amdgcn-amd-amdhsa', `-mcpu=${processor}`, `-mattr=${attributes}`, ...flags];
    return runLlvmMc(options, input);
  };
  return {
    assemble: batched((lines: string[]) => assembleAll(run, lines), { error: 'llvm-mc crashed' }),
    disassemble: batched((blobs: (readonly number[])[]) => disassembleAll(run, blobs), undefined),
  };
}

/** LLVM writes its complaints a few bytes at a time, which is far quicker into a file than into a pipe. */
function runLlvmMc(options: readonly string[], input: string): Output | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'lanewise-'));
  const errorPath = join(folder, 'errors');
  const errorFile = openSync(errorPath, 'w');
  try {
    const { error, pid, status, stdout } = spawnSync('llvm-mc-22', options, {
      input,
      env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' },
      stdio: ['pipe', 'pipe', options.includes('--disassemble') ? 'ignore' : errorFile],
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
    if (error !== undefined && !pid) throw error;
    return status === 0 || status === 1 ? { stdout, stderr: readFileSync(errorPath, 'utf8') } : undefined;
  } finally {
    closeSync(errorFile);
    rmSync(folder, { recursive: true });
  }
}

function assembleAll(run: Run, lines: readonly string[]): Assembled[] | undefined {
  // The empty line keeps LLVM's error recovery from swallowing the next label.
  const linesPerQuestion = 3;
  const output = run(['-show-encoding'], lines.map((line, index) => `question${index}:\n${line}\n\n`).join(''));
  if (output === undefined) return undefined;

  const answers = lines.map((): Assembled => ({ error: 'no encoding' }));
  for (const [, index, text = '', bytes = ''] of output.stdout.matchAll(/^question(\d+):\n(.*); encoding: \[(.*)]/gm)) {
    const buffer = Uint8Array.from(bytes.split(','), Number).buffer;
    answers[Number(index)] = { words: [...new Uint32Array(buffer)], text: tidy(text) };
  }
  for (const [, line, error = ''] of [...output.stderr.matchAll(/^<stdin>:(\d+):\d+: error: (.*)/gm)].reverse()) {
    answers[Math.floor((Number(line) - 1) / linesPerQuestion)] = { error };
  }
  return answers;
}

function disassembleAll(run: Run, blobs: readonly (readonly number[])[]): (string | undefined)[] | undefined {
  const separator = byteList([SEPARATOR.word]);
  const output = run(['--disassemble'], blobs.map((words) => byteList(words) + separator).join(''));
  const chunks = output?.stdout.replace('\t.text\n', '').split(SEPARATOR.text);
  if (chunks?.length !== blobs.length + 1) return undefined;
  return chunks.slice(0, -1).map((chunk) => tidy(chunk.split('\n', 1).join('')) || undefined);
}

function byteList(words: readonly number[]): string {
  return `[${new Uint8Array(Uint32Array.from(words).buffer).join(' ')}]\n`;
}

function tidy(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

function batched<Question, Answer>(
  answerAll: (questions: Question[]) => Answer[] | undefined,
  afterCrash: Answer,
): (question: Question) => Promise<Answer> {
  let waiting: { question: Question; resolve: (answer: Answer) => void }[] = [];

  function serve(batch: typeof waiting): void {
    const answers = batch.length > BATCH_SIZE ? undefined : answerAll(batch.map(({ question }) => question));
    if (answers !== undefined || batch.length === 1) {
      batch.forEach(({ resolve }, index) => resolve(answers?.[index] ?? afterCrash));
      return;
    }
    const middle = batch.length >> 1;
    serve(batch.slice(0, middle));
    serve(batch.slice(middle));
  }

  function flush(): void {
    const batch = waiting;
    waiting = [];
    serve(batch);
  }

  return (question) =>
    new Promise((resolve) => {
      if (waiting.push({ question, resolve }) === 1) setImmediate(flush);
    });
}
