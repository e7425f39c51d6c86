import { type Graph, wordsOf } from '../graph/graph';
import { argument, isConstant, isZero, type Node, widthOf } from '../graph/node';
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
    } else if (term.op === 'pair' && carriedSum(graph, term).length > 0) {
      carriedSum(graph, term).forEach(addTerm);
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

/** The varying part's low word, then its high word unless that is zero. None if nothing varies. */
export function varyingWordsOf(graph: Graph, { varying }: Address): Node[] {
  return isZero(varying) ? [] : wordsOf(graph, varying).filter((word, position) => position === 0 || !isZero(word));
}

/** The varying and the uniform term of a 64-bit sum that was made with an add and an add with carry, if it is one. */
function carriedSum(graph: Graph, words: Node): Node[] {
  const low = argument(words, 0);
  if (low.op !== 'add' || !argument(low, 1).uniform) return [];
  const termsOf = (node: Node): Node[] => (node.op === 'add' && !node.uniform ? node.args.flatMap(termsOf) : [node]);
  const highTerms = termsOf(argument(words, 1));
  const carry = highTerms.find((term) => isCarryOf(low, term));
  if (!carry) return [];
  const sum = (uniform: boolean): Node =>
    highTerms
      .with(highTerms.indexOf(carry), argument(carry, 2))
      .filter((term) => term.uniform === uniform)
      .reduce((total, term) => graph.operation('add', 'i32', total, term), graph.constant('i32', 0));
  return low.args.map((term) => graph.operation('pair', 'i64', term, sum(term.uniform)));
}

/** Whether `term` is `sum < one of its terms ? k + 1 : k`. */
function isCarryOf(sum: Node, term: Node): boolean {
  const [condition, carried, plain] = term.args;
  if (term.op !== 'select' || condition?.op !== 'ltU' || carried?.op !== 'constant' || plain?.op !== 'constant')
    return false;
  const addsOne = BigInt.asUintN(32, carried.bits - plain.bits) === 1n;
  return addsOne && argument(condition, 0) === sum && sum.args.includes(argument(condition, 1));
}
