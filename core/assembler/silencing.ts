/** Comments and options that turn diagnostics off. */
import type { Diagnostic } from '../support/diagnostic';
import { splitLines } from './lines';

export type SilenceTest = (diagnostic: Diagnostic) => boolean;

interface Silenced {
  readonly everywhere: readonly string[];
  readonly byLine: ReadonlyMap<number, readonly string[]>;
}

const MARK = 'lanewise-ignore';
const COMMENT = /(?:;|\/\/|\/\*|#).*?lanewise-ignore(-file)?(?![\w-]):?(.*)/;
const CODE = /\b(?:syntax|wait|hazard|descriptor|uninitialized|style)\b(?:\/[\w*-]+)?/g;

export function isCodeOrKind(text: string): boolean {
  return text.match(CODE)?.[0] === text;
}

/**
 * `texts` has every file that was read, the main one first. A comment counts on the diagnostic's own line, and on the
 * lines that it links to, which is how one in a macro's body works.
 */
export function silenceTest(texts: ReadonlyMap<string, string>, codes: readonly string[] = []): SilenceTest {
  let files: Map<string, Silenced> | undefined;
  return ({ code, range, related = [] }) => {
    files ??= new Map([...texts].map(([path, text]) => [path, readComments(text)]));
    const covers = (pattern: string): boolean => pattern === code || code.startsWith(`${pattern.replace('/*', '')}/`);
    const [main] = files.values();
    if (codes.some(covers) || main?.everywhere.some(covers)) return true;
    return [range, ...related.map((note) => note.range)].some(({ file, line }) => {
      const silenced = files?.get(file);
      return silenced?.everywhere.some(covers) || silenced?.byLine.get(line)?.some(covers);
    });
  };
}

function readComments(text: string): Silenced {
  const everywhere: string[] = [];
  const byLine = new Map<number, string[]>();
  const lines = text.includes(MARK) ? splitLines(text) : [];
  lines.forEach((written, number) => {
    const comment = written.includes(MARK) ? COMMENT.exec(written) : null;
    if (comment === null) return;
    // What follows `--` is the writer's reason.
    const codes = comment[2]?.split('--')[0]?.match(CODE) ?? [];
    const line = written.slice(0, comment.index).trim() === '' ? number + 1 : number;
    if (comment[1] === undefined) byLine.set(line, [...(byLine.get(line) ?? []), ...codes]);
    else everywhere.push(...codes);
  });
  return { everywhere, byLine };
}
