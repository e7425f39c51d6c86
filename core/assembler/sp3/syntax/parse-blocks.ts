/** Gathers parsed lines into blocks. */
import type { Span } from '../../../isa/statement';
import { LimitFault, redefinition, SourceFault } from '../../builder/fault';
import { Limit } from '../../limits';
import { type Line, locate, wholeOf } from '../../preprocessor/lines';
import type { Action, Block, Header, Name, ParsedLine, PlacedHeader, Routine, Tree } from './tree';

export type Complain = (line: Line, span: Span, fault: SourceFault) => void;

interface OpenBlock {
  readonly block: Block;
  /** Of the shader or function around it. */
  readonly marks: Set<string>;
  /** Of the `if` that it is a branch of. */
  readonly branches?: Block[];
}

const OPENERS = new Set<string>(['shader', 'function', 'if', 'for', 'while', 'repeat']);

export function parseBlocks(lines: readonly Line[], parse: (text: string) => ParsedLine, complain: Complain): Tree {
  const parsed = lines.map(({ text }) => parse(text));
  let unclosed: number | undefined;
  const builder = new TreeBuilder(complain, () => (unclosed ??= countUnclosed(parsed)) > 0);
  lines.forEach((line, index) => {
    const { parts = [], fault } = parsed[index] ?? {};
    if (fault !== undefined) complain(line, wholeOf(line), fault);
    for (const part of parts) builder.add(line, part);
  });
  builder.closeAll();
  return builder;
}

function countUnclosed(lines: readonly ParsedLine[]): number {
  const kinds = lines.flatMap(({ parts }) => parts.map(({ kind }) => kind));
  return (
    kinds.filter((kind) => OPENERS.has(kind)).length - kinds.filter((kind) => kind === 'end' || kind === 'until').length
  );
}

class TreeBuilder implements Tree {
  readonly top = { body: newBlock(undefined), marks: new Set<string>() };
  readonly shaders: Routine[] = [];
  readonly functions: Routine[] = [];
  readonly operations: Tree['operations'][number][] = [];
  readonly ownNames = new Set<string>();
  isUnbalanced = false;
  private readonly outermost: OpenBlock = { block: this.top.body, marks: this.top.marks };
  private readonly open: OpenBlock[] = [];
  private readonly shadersByName = new Map<string, Routine>();
  /** The first block whose `end` is further left than itself. If an `end` is missing, it is most likely this one's. */
  private suspect: PlacedHeader | undefined;

  constructor(
    private readonly complain: Complain,
    private readonly lacksEnds: () => boolean,
  ) {}

  private get current(): OpenBlock {
    return this.open.at(-1) ?? this.outermost;
  }

  add(line: Line, part: Action | Header): void {
    if (part.kind === 'instruction') return this.addAction(line, part);
    for (const { name } of namesGivenBy(part)) this.ownNames.add(name.replace(/\..*/, ''));
    switch (part.kind) {
      case 'shader':
      case 'function':
        return this.openRoutine(line, part);
      case 'if':
      case 'for':
      case 'while':
      case 'repeat':
        return this.openStatement({ line, header: part });
      case 'elsif':
      case 'else':
        return this.continueCondition({ line, header: part });
      case 'end':
      case 'until':
        return this.close({ line, header: part });
      default:
        return this.addAction(line, part);
    }
  }

  closeAll(): void {
    const innermost = this.open.at(-1)?.block.opener;
    const blamed = innermost && (this.suspect ?? innermost);
    if (blamed !== undefined) {
      const { kind } = blamed.header;
      this.refuse(blamed, 'unclosed', `this ${kind} has no ${kind === 'repeat' ? 'until' : 'end'}`);
    }
    this.open.length = 0;
    this.suspect = undefined;
  }

  private addAction(line: Line, action: Action): void {
    const { block, marks } = this.current;
    block.statements.push({ kind: 'action', line, action });
    if (action.kind === 'mark' && action.label.kind === 'name') marks.add(action.label.name);
    if (action.kind === 'instruction' || action.kind === 'call') this.operations.push(action);
  }

  private openRoutine(line: Line, header: Header & { kind: 'shader' | 'function' }): void {
    const { kind, name, parameters } = header;
    if (kind === 'shader' || this.open.length === 0 || this.lacksEnds()) this.closeAll();
    const known = kind === 'shader' ? this.shadersByName : this.current.block.functions;
    const open = { block: newBlock({ line, header }), marks: new Set<string>() };
    this.push(open);
    if (name === undefined) return;
    const earlier = known.get(name.name);
    if (earlier !== undefined) {
      const place = { ...locate(earlier.line, earlier.name), call: undefined };
      this.complain(line, name, redefinition({ name: name.name, place }));
      return;
    }
    const routine = { line, name, parameters, body: open.block, marks: open.marks };
    known.set(name.name, routine);
    (kind === 'shader' ? this.shaders : this.functions).push(routine);
  }

  private openStatement(opener: PlacedHeader): void {
    const { line, header } = opener;
    const { block: outer, marks } = this.current;
    const block = newBlock(opener);
    const branches = header.kind === 'if' ? [block] : undefined;
    outer.statements.push(branches ? { kind: 'if', line, branches } : { kind: 'loop', line, body: block });
    this.push({ block, marks, branches });
  }

  private continueCondition(opener: PlacedHeader): void {
    const { kind } = opener.header;
    const { block: previous, marks, branches } = this.current;
    if (branches === undefined || previous.opener?.header.kind === 'else') {
      // With an `end` missing above, that is the fault to report.
      if (!this.lacksEnds())
        this.refuse(opener, 'unmatched', branches ? `${kind} can't follow else` : `this ${kind} has no if`);
      return;
    }
    previous.closer = opener;
    this.open.pop();
    const block = newBlock(opener);
    branches.push(block);
    this.push({ block, marks, branches });
  }

  private close(closer: PlacedHeader): void {
    const { kind, start } = closer.header;
    const block = this.open.pop()?.block;
    if (block?.opener === undefined) {
      this.refuse(closer, 'unmatched', `this ${kind} closes nothing`);
      return;
    }
    block.closer = closer;
    const { header } = block.opener;
    if (start < header.start) this.suspect ??= block.opener;
    if ((kind === 'until') !== (header.kind === 'repeat'))
      this.refuse(closer, 'unmatched', `${header.kind} is closed by ${kind === 'end' ? 'until' : 'end'}, not ${kind}`);
  }

  private push(open: OpenBlock): void {
    const { opener } = open.block;
    if (opener !== undefined && this.open.length === Limit.expansionDepth)
      this.complain(opener.line, opener.header, new LimitFault('the nesting of blocks', Limit.expansionDepth));
    this.open.push(open);
  }

  private refuse({ line, header }: PlacedHeader, code: string, message: string): void {
    this.isUnbalanced = true;
    this.complain(line, header, new SourceFault(`syntax/${code}`, message));
  }
}

function namesGivenBy(part: Action | Header | undefined): readonly Name[] {
  if (part === undefined) return [];
  if ('loop' in part) return [part.loop?.first, part.loop?.step].flatMap(namesGivenBy);
  if ('declarators' in part) return part.declarators.map(({ name }) => name);
  if (part.kind === 'mark') return part.label.kind === 'name' ? [part.label] : [];
  const parameters = ('parameters' in part && part.parameters) || [];
  return 'name' in part && part.name !== undefined ? [part.name, ...parameters] : [];
}

function newBlock(opener: PlacedHeader | undefined): Block {
  return { opener, closer: undefined, statements: [], functions: new Map() };
}
