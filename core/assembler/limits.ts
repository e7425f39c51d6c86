/** How far a source file may expand. Real kernels stay far below; past these comes an error at once. */
export const Limit = {
  /** Macros, repeats and includes inside each other. */
  expansionDepth: 200,
  /** Lines that macros, repeats and includes produce in all. */
  expandedLines: 5_000_000,
  /** Characters that macro arguments produce in all. */
  expandedCharacters: 100_000_000,
  instructions: 1_200_000,
  symbols: 500_000,
  /** Brackets and operators inside each other, and symbols defined through each other. */
  expressionDepth: 500,
  /** Symbols defined through each other can double the work for one expression at each level. */
  expressionSteps: 1_000_000,
  /** Tokens that the preprocessor's macros produce in all. */
  preprocessorTokens: 5_000_000,
  /** Statements and terms that an SP3 file runs. An instruction counts as 80. */
  sp3Steps: 20_000_000,
  /** SP3's calls, blocks and operators inside each other, all together. */
  sp3Depth: 1200,
  /** Bytes in all sections together. */
  outputBytes: 2 ** 28,
  includes: 10_000,
  sections: 60_000,
  diagnostics: 20_000,
} as const;
