/** The name by which people know a C++ function: `_ZN2ns4axpyIfEEvPT_` is `axpy`. Any other name stays as it is. */
export function plainName(symbol: string): string {
  const prefix = /^_Z(N[rVK]*)?/.exec(symbol);
  if (prefix === null) return symbol;
  const isNested = prefix[1] !== undefined;

  // Each part is a length and that many characters. `L` marks internal linkage, and `St` is `std::`.
  const part = /(?:L|St)?(\d+)/y;
  part.lastIndex = prefix[0].length;
  let name = symbol;
  for (let match = part.exec(symbol); match !== null; match = isNested ? part.exec(symbol) : null) {
    const end = part.lastIndex + Number(match[1]);
    if (end > symbol.length) return symbol;
    name = symbol.slice(part.lastIndex, end);
    part.lastIndex = end;
  }
  return name;
}
