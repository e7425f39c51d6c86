/** The `.if` family. */
import type { LineSpan } from '../../assembly';
import { SourceFault } from '../../builder/fault';
import type { Place } from '../../builder/place';
import type { Reporter } from '../../builder/reporter';
import type { Pass } from '../pass';
import { Scanner } from '../source/scanner';

type Test = (pass: Pass, scanner: Scanner) => boolean;

interface OpenCondition {
  readonly place: Place;
  /** The whole condition lies in a branch that is left out. */
  readonly isIgnored: boolean;
  /** No later branch will be taken. */
  isDecided: boolean;
  hasElse: boolean;
  /** The directive that began the current branch. */
  branchFile: string;
  branchLine: number;
}

const compare =
  (holds: (value: bigint) => boolean): Test =>
  (pass, scanner) =>
    holds(pass.constant(scanner));
const not =
  (test: Test): Test =>
  (pass, scanner) =>
    !test(pass, scanner);

const isNonZero = compare((value) => value !== 0n);
const isDefined: Test = (pass, scanner) => pass.scope.isDefined(scanner.name());
const isBlank: Test = (_, scanner) => scanner.rest() === '';

const areSameText: Test = (_, scanner) => {
  const left = scanner.match(/(?:"(?:\\.|[^"\\])*"|[^,])*/y)?.[0] ?? '';
  scanner.expect(',');
  return left.trim() === scanner.rest();
};

const areSameStrings: Test = (_, scanner) => {
  const left = scanner.rawString();
  scanner.expect(',');
  return left === scanner.rawString();
};

const TESTS = new Map<string, Test>([
  ['.if', isNonZero],
  ['.ifne', isNonZero],
  ['.ifeq', not(isNonZero)],
  ['.ifge', compare((value) => value >= 0n)],
  ['.ifgt', compare((value) => value > 0n)],
  ['.ifle', compare((value) => value <= 0n)],
  ['.iflt', compare((value) => value < 0n)],
  ['.ifdef', isDefined],
  ['.ifndef', not(isDefined)],
  ['.ifnotdef', not(isDefined)],
  ['.ifb', isBlank],
  ['.ifnb', not(isBlank)],
  ['.ifc', areSameText],
  ['.ifnc', not(areSameText)],
  ['.ifeqs', areSameStrings],
  ['.ifnes', not(areSameStrings)],
]);

export class Conditions {
  isActive = true;
  readonly open: OpenCondition[] = [];
  /** By file and first line: where each branch ends, or `taken` once it has been assembled. */
  private readonly branches = new Map<string, Map<number, number | 'taken'>>();

  /** Closes the conditions above `depth`, as when a macro or the file ends. */
  unwind(depth: number, reporter: Reporter | undefined): void {
    if (this.open.length <= depth) return;
    const [outermost] = this.open.splice(depth);
    if (outermost !== undefined) reporter?.report(outermost.place, 'syntax/unclosed', 'this .if has no .endif');
    this.isActive = true;
  }

  noteBranch({ branchFile, branchLine }: OpenCondition, end: number | 'taken'): void {
    const inFile = this.branches.get(branchFile) ?? new Map<number, number | 'taken'>();
    if (inFile.get(branchLine) !== 'taken') inFile.set(branchLine, end);
    this.branches.set(branchFile, inFile);
  }

  inactiveLines(): LineSpan[] {
    return [...this.branches].flatMap(([file, inFile]) =>
      [...inFile].flatMap(([line, end]) =>
        end !== 'taken' && end > line + 1 ? { file, firstLine: line + 1, lastLine: end - 1 } : [],
      ),
    );
  }
}

/** Whether the current statement is one of the family. These count even among lines that are left out. */
export function runConditional(pass: Pass, directive: string): boolean {
  const { conditions } = pass;
  const test = TESTS.get(directive);
  if (test !== undefined) {
    const place = pass.place();
    const isIgnored = !conditions.isActive;
    const condition = {
      place,
      isIgnored,
      isDecided: isIgnored,
      hasElse: false,
      branchFile: place.file,
      branchLine: place.line,
    };
    conditions.open.push(condition);
    beginBranch(pass, condition, test);
    return true;
  }
  if (directive !== '.else' && directive !== '.elseif' && directive !== '.endif') return false;

  const condition = conditions.open.at(-1);
  if (condition === undefined) throw new SourceFault('syntax/unmatched', `this ${directive} has no .if`);
  const { file, firstLine, index } = pass.frame;
  if (!condition.isIgnored && !conditions.isActive && file === condition.branchFile)
    conditions.noteBranch(condition, firstLine + index);
  if (directive === '.endif') {
    conditions.open.pop();
    conditions.isActive = !condition.isIgnored;
    if (conditions.isActive) argumentsOf(pass).expectEnd();
    return true;
  }
  if (condition.hasElse) throw new SourceFault('syntax/unmatched', `this ${directive} comes after the .else`);
  condition.hasElse = directive === '.else';
  condition.branchFile = file;
  condition.branchLine = firstLine + index;
  beginBranch(pass, condition, directive === '.else' ? () => true : isNonZero);
  return true;
}

function beginBranch(pass: Pass, condition: OpenCondition, test: Test): void {
  const { conditions } = pass;
  conditions.isActive = false;
  if (condition.isDecided) return;
  // If the test is faulty no branch is taken, since any of them might only add errors.
  condition.isDecided = true;
  const scanner = argumentsOf(pass);
  const holds = test(pass, scanner);
  scanner.expectEnd();
  condition.isDecided = holds;
  conditions.isActive = holds;
  if (holds) conditions.noteBranch(condition, 'taken');
}

function argumentsOf({ statement }: Pass): Scanner {
  return new Scanner(statement.text, statement.rest);
}
