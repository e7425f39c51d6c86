/** From lines and function names to the instructions at which their breakpoints stop. */
import { Attribute } from '../../object/dwarf/constants';
import { answersTo } from '../../object/dwarf/names';
import type { Binding, Site } from '../program/source-map';
import type { Compiled, Instance, Segment } from './segments';

/** A place in the code where a line starts. */
interface Start extends Site {
  readonly instance: Instance;
}

/** The lines of a function, whichever of its instances has code for them. */
interface Body {
  readonly first: number;
  readonly lines: Set<number>;
}

interface FileIndex {
  readonly starts: Map<number, Start[]>;
  /** By their first line. */
  readonly bodies: Map<number, Body>;
}

export class LineIndex {
  private readonly byFile = new Map<string, FileIndex>();
  private readonly entries: (Start & Pick<Binding, 'place'>)[] = [];

  constructor(
    private readonly compiled: Compiled,
    segments: readonly Segment[],
  ) {
    for (const { stop: pc, frames } of segments) {
      for (const [level, { instance, place, startsLine, startsInstance }] of frames.entries()) {
        const start = { pc, depth: level + 1, instance };
        if (startsInstance) this.entries.push({ ...start, place });
        if (startsLine) this.add(place.file, place.line, start);
      }
    }
  }

  get files(): string[] {
    return [...this.byFile.keys()];
  }

  get functionNames(): string[] {
    return [...new Set(this.entries.map(({ instance }) => instance.name))];
  }

  /** A line without code slides to the next one of its function. */
  bindLine(file: string, line: number): Binding | undefined {
    const index = this.byFile.get(file);
    const next = !index || index.starts.has(line) ? line : this.slide(file, index, line);
    const starts = index?.starts.get(next ?? -1);
    return starts && { place: { file, line: next ?? line }, sites: this.withoutRepeats(starts), level: 'source' };
  }

  /** Namespaces, template arguments and parameters may be left out, and overloads all count. */
  bindName(written: string): Binding | undefined {
    const name = written.replace(/(?<!operator)\(.*\)$/, '').replaceAll(' ', '');
    const sites = this.entries.filter(({ instance }) => {
      const full = instance.name.replaceAll(' ', '');
      return instance.symbol === written || answersTo(full, name) || answersTo(withoutTemplateArguments(full), name);
    });
    return sites[0] && { place: sites[0].place, sites, level: 'source' };
  }

  private add(file: string, line: number, start: Start): void {
    const index: FileIndex = this.byFile.get(file) ?? { starts: new Map(), bodies: new Map() };
    const starts = index.starts.get(line) ?? [];
    this.byFile.set(file, index);
    index.starts.set(line, starts);
    starts.push(start);
    const { declaration } = start.instance;
    const first = declaration.file === file ? declaration.line : 0;
    const body = index.bodies.get(first) ?? { first, lines: new Set() };
    index.bodies.set(first, body);
    body.lines.add(line);
  }

  /** From just above a function's name it slides into the function, but never out of host code. */
  private slide(file: string, { bodies }: FileIndex, line: number): number | undefined {
    const ahead = [...bodies.values()]
      .map(({ first, lines }) => ({ first, next: [...lines].filter((other) => other > line).sort((a, b) => a - b)[0] }))
      .filter(({ next }) => next !== undefined)
      .sort((left, right) => left.first - right.first);
    const around = ahead.findLast(({ first }) => first <= line);
    if (around) return around.next;
    const [below] = ahead;
    const between = this.compiled.files.codeLines(file).slice(line, below?.first);
    return between.some((text) => /[;{}]/.test(text)) ? undefined : below?.next;
  }

  /**
   * A statement may come back to its line several times, and should stop once. Optimised code may have
   * copies of a line on different paths, so there each basic block has its own stop.
   */
  private withoutRepeats(starts: readonly Start[]): Site[] {
    const latestBlocks = new Map<Instance, number>();
    return starts.filter(({ instance, pc }) => {
      const block = isUnoptimized(instance) ? 0 : this.compiled.code.blockStartAt(pc);
      const isRepeat = latestBlocks.get(instance) === block;
      latestBlocks.set(instance, block);
      return !isRepeat;
    });
  }
}

/** With less than full debug information, there is no telling. */
function isUnoptimized({ scope }: Instance): boolean {
  const outermost = scope?.outermost;
  return outermost !== undefined && outermost.entry.has(Attribute.frameBase) && !outermost.isOptimized;
}

function withoutTemplateArguments(name: string): string {
  const shorter = name.replace(/<[^<>]*>/g, '');
  return shorter === name ? name : withoutTemplateArguments(shorter);
}
