/** SP3's grammar. Spans are offsets into one line, so lines with the same text share their tree. */
import type { Span } from '../../../isa/statement';
import type { SourceFault } from '../../builder/fault';
import type { COperator } from '../../c-operators';
import type { Line } from '../../preprocessor/lines';

export interface Name extends Span {
  readonly kind: 'name';
  readonly name: string;
}

export interface CallExpression extends Span {
  readonly kind: 'call';
  readonly callee: Name;
  readonly arguments: readonly Expression[];
}

export interface IndexExpression extends Span {
  readonly kind: 'index';
  readonly object: Expression;
  /** `[a]` and `[a, b]` have one range for each entry, and `[a:b]` gives a range its `last`. */
  readonly ranges: readonly { readonly first: Expression; readonly last: Expression | undefined }[];
}

export type Expression =
  | Name
  | CallExpression
  | IndexExpression
  | (Span &
      (
        | { readonly kind: 'constant'; readonly value: bigint | number | string }
        | { readonly kind: 'list'; readonly items: readonly Expression[] }
        /** `|` is the absolute value, `|x|`. */
        | { readonly kind: 'unary'; readonly operator: '-' | '+' | '~' | '!' | '|'; readonly operand: Expression }
        | {
            readonly kind: 'binary';
            readonly operator: COperator;
            readonly left: Expression;
            readonly right: Expression;
          }
        | {
            readonly kind: 'choice';
            readonly condition: Expression;
            readonly ifTrue: Expression;
            readonly ifFalse: Expression;
          }
        /** The operand of `s_version` in listings: `{ version: UC_VERSION_GFX11, w64: 1 }`. */
        | { readonly kind: 'fields'; readonly fields: readonly Modifier[] }
      ));

export interface Modifier extends Span {
  readonly name: string;
  readonly value: Expression | undefined;
}

export interface InstructionSyntax extends Span {
  readonly kind: 'instruction';
  /** As written. */
  readonly mnemonic: Name;
  /** A bare modifier may be among them: only running can tell `gds` from a variable of that name. */
  readonly operands: readonly Expression[];
  readonly modifiers: readonly Modifier[];
  readonly dual: InstructionSyntax | undefined;
  /** Every name after the mnemonic, without what follows a dot. */
  readonly names: readonly string[];
}

export interface Declarator {
  readonly name: Name;
  /** A variable's first value, or the length of an array of labels. */
  readonly value: Expression | undefined;
}

/** What one line can hold in full. */
export type Action =
  | InstructionSyntax
  | (Span &
      (
        | { readonly kind: 'var' | 'label'; readonly declarators: readonly Declarator[] }
        | { readonly kind: 'assign'; readonly name: Name; readonly value: Expression }
        | { readonly kind: 'mark'; readonly label: Name | IndexExpression }
        /** `s_nop (1)` looks like a call, and so has both readings. */
        | { readonly kind: 'call'; readonly call: CallExpression; readonly instruction: InstructionSyntax }
        | { readonly kind: 'return'; readonly value: Expression | undefined }
        | { readonly kind: 'print'; readonly values: readonly Expression[] }
        /** What can't be read. `name` is the variable that it would have declared or set. */
        | { readonly kind: 'broken'; readonly name: Name | undefined; readonly declares: boolean }
      ));

export interface Loop {
  readonly first: Action | undefined;
  readonly condition: Expression | undefined;
  readonly step: Action | undefined;
}

/** A line that opens, continues or closes a block. What is absent from it could not be read. */
export type Header = Span &
  (
    | { readonly kind: 'shader' | 'function'; readonly name?: Name; readonly parameters?: readonly Name[] }
    | { readonly kind: 'if' | 'elsif' | 'until'; readonly condition?: Expression }
    | { readonly kind: 'for' | 'while'; readonly loop?: Loop }
    | { readonly kind: 'else' | 'repeat' | 'end' }
  );

export interface ParsedLine {
  readonly parts: readonly (Action | Header)[];
  readonly fault: SourceFault | undefined;
}

export type Statement = { readonly line: Line } & (
  | { readonly kind: 'action'; readonly action: Action }
  | { readonly kind: 'if'; readonly branches: readonly Block[] }
  | { readonly kind: 'loop'; readonly body: Block }
);

export interface Block {
  readonly opener: PlacedHeader | undefined;
  /** Absent at the end of the file. */
  closer: PlacedHeader | undefined;
  readonly statements: Statement[];
  readonly functions: Map<string, Routine>;
}

export interface PlacedHeader {
  readonly line: Line;
  readonly header: Header;
}

/** A shader or a function. */
export interface Routine {
  readonly line: Line;
  readonly name: Name;
  /** Absent if its first line is broken. */
  readonly parameters: readonly Name[] | undefined;
  readonly body: Block;
  /** The names that its body puts before a colon. */
  readonly marks: ReadonlySet<string>;
}

export interface Tree {
  readonly top: Pick<Routine, 'body' | 'marks'>;
  readonly shaders: readonly Routine[];
  readonly functions: readonly Routine[];
  /** Every instruction and every call that is a statement, whether or not it will run. */
  readonly operations: readonly (Action & { readonly kind: 'instruction' | 'call' })[];
  /** Every name that some line declares, sets or marks, in whatever scope. */
  readonly ownNames: ReadonlySet<string>;
  /** Some block has too few or too many `end`s, so statements may be in the wrong one. */
  readonly isUnbalanced: boolean;
}
