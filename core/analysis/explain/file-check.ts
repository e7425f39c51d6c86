/** Hovers for the assembly that an LLVM test expects, in lines such as `; GFX12-NEXT: s_endpgm`. */
import type { SourceOptions } from '../../assembler/assembly';
import { findTarget } from '../../isa/targets';
import { SourceModel } from '../source/source-model';
import { type Explained, explainAt } from './explain';

const CHECK_LINE = /^\s*(?:;|\/\/|#)+\s*([\w-]+?)(?:-(?:NEXT|DAG|NOT|SAME|LABEL|COUNT-\d+))?:/;
const RUN_LINE = /\bRUN:((?:.*\\\r?\n)*.*)/g;
const PATH = 'check-line.s';

export function explainCheckLine(test: string, lineText: string, line: number, column: number): Explained | undefined {
  const [directive, prefix] = CHECK_LINE.exec(lineText) ?? [];
  const options = prefix === undefined ? undefined : optionsOfPrefix(test, prefix);
  if (directive === undefined || options === undefined) return undefined;

  // Blanks keep the columns. `{{$}}` only anchors the end of the line.
  const text = ' '.repeat(directive.length) + lineText.slice(directive.length).replace(/\{\{\$\}\}\s*$/, '');
  const model = new SourceModel({ path: PATH, text }, { ...options, readFile: () => undefined });
  const file = model.file(PATH);
  const token = file?.tokens(0).find(({ start, end }) => start <= column && column <= end);
  // One line by itself says nothing of where a register's value comes from.
  if (file === undefined || token === undefined || token.kind === 'name') return undefined;
  const explained = explainAt({ model, file, line: 0, column });
  return explained && { ...explained, range: { ...explained.range, line } };
}

/** From the first RUN line that checks this prefix on a target that we know. */
function optionsOfPrefix(test: string, prefix: string): SourceOptions | undefined {
  for (const [, command = ''] of test.matchAll(RUN_LINE)) {
    const prefixes = [...command.matchAll(/-check-prefix(?:es)?[= ]([\w,-]+)/g)].flatMap(([, list = '']) =>
      list.split(','),
    );
    const target = findTarget(/-(?:mcpu|target-cpu)[= ]([\w-]+)/.exec(command)?.[1] ?? '');
    if (target === undefined || !(prefixes.length > 0 ? prefixes : ['CHECK']).includes(prefix)) continue;
    return { target: target.name, waveSize: command.includes('+wavefrontsize64') ? 64 : undefined };
  }
  return undefined;
}
