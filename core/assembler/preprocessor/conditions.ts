/** The `#if`s that are open in one file. */
import type { LineSpan } from '../assembly';
import { type Line, lastLineOf } from './lines';
import { malformed } from './macro';

interface Group {
  readonly opener: Line;
  /** `waiting` until a branch is taken, and `done` after it, or if the whole group is left out. */
  state: 'waiting' | 'active' | 'done';
  hasElse: boolean;
  /** The directive that began the current branch; absent inside a branch that is left out. */
  branch: Line | undefined;
}

export class Conditions {
  readonly inactiveLines: LineSpan[] = [];
  private readonly groups: Group[] = [];

  get isActive(): boolean {
    return (this.groups.at(-1)?.state ?? 'active') === 'active';
  }

  get unclosed(): Line[] {
    return this.groups.map(({ opener }) => opener);
  }

  open(line: Line, test: () => boolean): void {
    const { isActive } = this;
    const group: Group = { opener: line, state: 'done', hasElse: false, branch: isActive ? line : undefined };
    this.groups.push(group);
    if (isActive) decide(group, test);
  }

  /** For `#elif` and `#else`. */
  continue(line: Line, name: string, test: () => boolean): void {
    const group = this.endBranch(line, name);
    const { state, hasElse } = group;
    group.state = 'done';
    group.branch &&= line;
    if (hasElse) throw malformed(`#${name} can't follow #else`);
    group.hasElse = name === 'else';
    if (state === 'waiting') decide(group, test);
  }

  close(line: Line): void {
    this.endBranch(line, 'endif');
    this.groups.pop();
  }

  private endBranch({ file, line }: Line, name: string): Group {
    const group = this.groups.at(-1);
    if (group === undefined) throw malformed(`this #${name} has no #if`);
    const firstLine = group.branch && lastLineOf(group.branch) + 1;
    if (group.state !== 'active' && firstLine !== undefined && firstLine < line)
      this.inactiveLines.push({ file, firstLine, lastLine: line - 1 });
    return group;
  }
}

/** If the test ends in a fault, it counts as false. */
function decide(group: Group, test: () => boolean): void {
  group.state = 'waiting';
  if (test()) group.state = 'active';
}
