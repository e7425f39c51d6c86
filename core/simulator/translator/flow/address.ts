import type { Graph } from '../graph/graph';
import { argument, isConstant, type Node, widthOf } from '../graph/node';
import type { Address } from './block';

/** Larger constants stay in the uniform part, so that offsets are exact as numbers. */
const OFFSET_LIMIT = 1n << 24n;

export function splitAddress(graph: Graph, address: Node): Address {
  const { type } = address;
  let varying = graph.constant(type, 0);
  let uniform = varying;
  let offset = 0;

  const addTerm = (term: Node): void => {
    const signed = BigInt.asIntN(widthOf(type), term.bits);
    if (isConstant(term) && -OFFSET_LIMIT < signed && signed < OFFSET_LIMIT) {
      offset += Number(signed);
    } else if (term.op === 'add' && term.args.some((part) => part.uniform)) {
      term.args.forEach(addTerm);
    } else if (term.uniform) {
      uniform = graph.operation('add', type, uniform, term);
    } else if (term.op === 'pair' && argument(term, 1).uniform) {
      const zero = graph.constant('i32', 0);
      varying = graph.operation('add', type, varying, graph.operation('pair', type, argument(term, 0), zero));
      addTerm(graph.operation('pair', type, zero, argument(term, 1)));
    } else {
      varying = graph.operation('add', type, varying, term);
    }
  };
  addTerm(address);
  return { varying, uniform, offset };
}
