/** SP3's variables as the editor and the debugger see them. */
import type { Register } from '../../isa/register-names';
import type { Assembly, SourceSymbol, VisibleSymbols } from '../assembly';
import { locate } from '../preprocessor/lines';
import type { Pass } from './run/pass';
import { isRegister } from './run/registers';
import type { Content, Scope, Variable } from './run/scope';
import { isKind, printValue } from './run/values';

/** The labels that the builder knows, then the variables outside functions and inner blocks. */
export function outerSymbols(pass: Pass, labels: Assembly['symbols']): Map<string, SourceSymbol> {
  const symbols = new Map(labels);
  for (const scope of pass.outerScopes.flatMap((outer) => outer.chain())) {
    for (const [name, variable] of scope.variables ?? []) {
      const label = isKind(variable.content, 'label') ? labels.get(name) : undefined;
      const symbol = symbolOf(pass, name, variable);
      // A declared label is defined where it is declared, not where it is marked.
      if (label !== undefined && symbols.get(name) === label) symbols.set(name, { ...label, range: symbol.range });
      else if (!symbols.has(name)) symbols.set(name, symbol);
    }
  }
  return symbols;
}

export function visibleSymbols(pass: Pass): VisibleSymbols {
  const named = (name: string, index: number, depth?: number): SourceSymbol[] =>
    scopesOfCalls(pass, index, depth)
      .flat()
      .flatMap(({ variables }) => variables?.get(name) ?? [])
      .filter((variable) => variable.contentAt(index) !== undefined)
      .map((variable) => symbolOf(pass, name, variable));
  return {
    find: (name, index, depth) => named(name, index, depth)[0],
    findDeclared: (name, index, { file, line }) =>
      named(name, index).find(({ range }) => range?.line === line && range.file === file),
    all(index, depth) {
      const [scopes = []] = scopesOfCalls(pass, index, depth);
      const symbols = new Map<string, SourceSymbol>();
      for (const [name, variable] of scopes.flatMap(({ variables = [] }) => [...variables])) {
        const isShown = !symbols.has(name) && variable.contentAt(index) !== undefined;
        if (isShown) symbols.set(name, symbolOf(pass, name, variable));
      }
      return [...symbols.values()];
    },
  };
}

/** For each call that led to an instruction, innermost first, the scopes that it could see. */
function scopesOfCalls({ scopes }: Pass, index: number, depth = Infinity): Scope[][] {
  const calls: Scope[][] = [];
  for (let scope = scopes[index]; scope !== undefined; scope = calls.at(-1)?.find(({ caller }) => caller)?.caller) {
    calls.push(scope.chain());
  }
  return calls.slice(-depth);
}

function symbolOf({ target }: Pass, name: string, variable: Variable): SourceSymbol {
  const { content, declaration } = variable;
  const at = (index: number): Content => variable.contentAt(index) ?? content;
  return {
    name,
    kind: isKind(content, 'label') || isKind(content, 'labels') ? 'label' : 'variable',
    value: integerIn(content),
    range: declaration && locate(declaration.line, declaration.name),
    instructionIndex: undefined,
    valueAt: (index) => integerIn(at(index)),
    registersAt: (index) => registersIn(at(index)),
    textAt(index) {
      const value = at(index);
      return typeof value === 'symbol' ? undefined : printValue(value, target);
    },
  };
}

function integerIn(content: Content): bigint | undefined {
  if (isKind(content, 'label') && content.symbol.isDefined) return BigInt(content.symbol.address);
  return typeof content === 'bigint' ? content : undefined;
}

function registersIn(content: Content): Register | undefined {
  return typeof content !== 'symbol' && isRegister(content) ? content : undefined;
}
