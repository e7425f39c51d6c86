/** What a grammar can't know about a file: what each name is, and which lines conditions left out. */
import type { SourceRange } from '../../support/diagnostic';
import { type Entity, resolve } from './names';
import type { SourceFile } from './source-file';
import type { SourceModel } from './source-model';

export type NameClass = 'function' | 'label' | 'variable' | 'macro' | 'parameter' | 'inactive';

export interface Classified {
  readonly range: SourceRange;
  readonly class: NameClass;
}

/** In reading order. */
export function classifyLines(model: SourceModel, file: SourceFile, firstLine: number, lastLine: number): Classified[] {
  const inactive = model.assembly.inactiveLines.filter(
    (span) => span.file === file.path && span.firstLine <= lastLine && span.lastLine >= firstLine,
  );
  const classified: Classified[] = [];
  for (let line = firstLine; line <= lastLine; line++) {
    if (inactive.some((span) => span.firstLine <= line && line <= span.lastLine)) {
      const end = file.lines[line]?.length ?? 0;
      if (end > 0) classified.push({ range: file.rangeOf(line, { start: 0, end }), class: 'inactive' });
      continue;
    }
    const tokens = file.tokens(line);
    for (const token of tokens) {
      const use = resolve(model, { file, line, tokens, token });
      if (use !== undefined) classified.push({ range: use.range, class: classOf(model, use.entity) });
    }
  }
  return classified;
}

function classOf(model: SourceModel, entity: Entity): NameClass {
  if (entity.kind === 'macro') return model.assembly.dialect === 'sp3' ? 'function' : 'macro';
  if (entity.kind === 'define') return 'macro';
  if (entity.kind !== 'symbol') return entity.kind === 'local' ? 'variable' : 'parameter';
  const { kind, instructionIndex, name } = entity.symbol;
  const routine = instructionIndex === undefined ? undefined : model.program.routineAt(instructionIndex);
  return routine?.source.name === name ? 'function' : kind;
}
