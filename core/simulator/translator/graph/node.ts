import type { HostFunction, Primitive, PrimitiveType } from '../../../isa/semantics/primitive';

/**
 * A value in a block's graph: a primitive, but shared with every equal one. Here `scalar` and
 * `vector` mean a register as it was when the block began.
 */
export interface Node {
  readonly id: number;
  readonly op: Exclude<Primitive['op'], 'shortcut'>;
  readonly type: PrimitiveType;
  readonly args: readonly Node[];
  /** A constant's bits, a variable's number, or 1 for a rare select. */
  readonly bits: bigint;
  readonly compute: HostFunction | undefined;
  readonly uniform: boolean;
  /** Whether it is uniform but known only after a pass over the lanes. */
  readonly awaitsLanes: boolean;
  /** The number of the last walk that came here. That is much cheaper than a set for each walk. */
  lastWalk: number;
}

export function argument(node: Node, position: number): Node {
  const found = node.args[position];
  if (!found) throw new Error(`${node.op} has no argument ${position}`);
  return found;
}

const WIDTHS: Record<PrimitiveType, number> = { bool: 1, i32: 32, f32: 32, i64: 64, f64: 64 };
const ALL_ONES: Record<PrimitiveType, bigint> = {
  bool: 1n,
  i32: 0xffff_ffffn,
  f32: 0xffff_ffffn,
  i64: 0xffff_ffff_ffff_ffffn,
  f64: 0xffff_ffff_ffff_ffffn,
};

export const widthOf = (type: PrimitiveType): number => WIDTHS[type];

export const allOnes = (type: PrimitiveType): bigint => ALL_ONES[type];

export const isWide = (node: Node): boolean => WIDTHS[node.type] === 64;

export const isFloat = (type: PrimitiveType): type is 'f32' | 'f64' => type === 'f32' || type === 'f64';

export const isConstant = (node: Node): boolean => node.op === 'constant';

export const isZero = (node: Node): boolean => node.op === 'constant' && node.bits === 0n;

export const isAllOnes = (node: Node): boolean => node.op === 'constant' && node.bits === ALL_ONES[node.type];

/** Whether it is a select whose condition almost never holds. */
export const isRareSelect = (node: Node): boolean => node.op === 'select' && node.bits === 1n;

/** The register that a constant index names, or undefined under register indexing. */
export function fixedRegister(index: Node): number | undefined {
  return isConstant(index) ? Number(index.bits) : undefined;
}

/** Whether `condition` holds wherever `assumption` does, as far as their form shows. */
export function implies(assumption: Node, condition: Node): boolean {
  if (assumption === condition) return true;
  return assumption.op === 'and' && assumption.args.some((part) => implies(part, condition));
}

/** Whether two nodes are the same computation, apart from the order of float factors. */
export function isSameComputation(first: Node, second: Node, matched = new Map<Node, Node>()): boolean {
  if (first === second || matched.get(first) === second) return true;
  if (first.op !== second.op || first.type !== second.type || first.compute !== second.compute) return false;
  const matches = (others: readonly Node[]): boolean =>
    others.length > 0 &&
    others.every((other, position) => isSameComputation(argument(first, position), other, matched));
  const isProduct = first.op === 'mul' || first.op === 'fma';
  const isSame =
    matches(second.args) || (isProduct && matches([argument(second, 1), argument(second, 0), ...second.args.slice(2)]));
  if (isSame) matched.set(first, second);
  return isSame;
}

let walkCount = 0;

/**
 * Calls `visit` for each node under `roots`, and goes into its arguments if that returns true. It comes to a node
 * once, or again if `visit` has walked there in between.
 */
export function walk(roots: Iterable<Node>, visit: (node: Node) => boolean): void {
  const number = ++walkCount;
  const enter = (node: Node): void => {
    if (node.lastWalk === number) return;
    node.lastWalk = number;
    if (visit(node)) for (const arg of node.args) enter(arg);
  };
  for (const root of roots) enter(root);
}
