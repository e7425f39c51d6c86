/** The simulator's benchmarks. Each source is in kernels/, and takes `(in, out, n)` in groups of 256. */
export interface Benchmark {
  readonly name: string;
  /** The file in kernels/, if it isn't named after the benchmark. */
  readonly source?: string;
  /** For both builds; -O2 by default. */
  readonly optimisation?: string;
  readonly groups: number;
  readonly n: number;
  /** Random words, or random floats from 0 to 1. */
  readonly input: { readonly type: 'u32' | 'f32'; readonly count: number };
  readonly outputBytes: number;
}

const MILLION = 1 << 20;
const words = (count: number): Benchmark['input'] => ({ type: 'u32', count });
const floats = (count: number): Benchmark['input'] => ({ type: 'f32', count });

/** These were in view while the translator was tuned. */
export const BENCHMARKS: readonly Benchmark[] = [
  { name: 'stream', groups: 65536, n: 4096, input: floats(17 * MILLION), outputBytes: 64 * MILLION },
  { name: 'stencil', groups: 32768, n: 2048, input: floats(9 * MILLION), outputBytes: 32 * MILLION },
  { name: 'gather', groups: 1024, n: 200, input: words(65536), outputBytes: MILLION },
  { name: 'wide-integers', groups: 512, n: 1500, input: words(MILLION), outputBytes: MILLION },
  { name: 'integer-division', groups: 256, n: 1000, input: words(MILLION), outputBytes: MILLION },
  { name: 'float-division', groups: 256, n: 500, input: floats(MILLION), outputBytes: MILLION },
  { name: 'double-orbits', groups: 256, n: 300, input: floats(MILLION), outputBytes: MILLION },
  { name: 'private-array', groups: 1024, n: 600, input: words(MILLION), outputBytes: MILLION },
  { name: 'reduction', groups: 32768, n: 16, input: words(MILLION), outputBytes: MILLION },
  { name: 'histogram', groups: 8192, n: 64, input: words(MILLION), outputBytes: 1024 },
  { name: 'half-floats', groups: 256, n: 400, input: floats(MILLION), outputBytes: MILLION },
  { name: 'calls', groups: 512, n: 600, input: words(MILLION), outputBytes: MILLION },
  { name: 'divergence', groups: 4096, n: 1000, input: words(MILLION), outputBytes: 4 * MILLION },
  { name: 'correlation', groups: 2048, n: 32, input: floats(MILLION), outputBytes: 2 * MILLION },
  { name: 'transpose', groups: 65536, n: 1024, input: words(4 * MILLION), outputBytes: 16 * MILLION },
  { name: 'matrix-cores', groups: 512, n: 1024, input: words(MILLION), outputBytes: 4 * MILLION },
  {
    name: 'unoptimised',
    source: 'divergence',
    optimisation: '-O0',
    groups: 512,
    n: 1000,
    input: words(MILLION),
    outputBytes: MILLION,
  },
];

/** These never were, so they say what to expect of a new kernel. One that guides a change moves to the other list. */
export const HELD_OUT: readonly Benchmark[] = [
  { name: 'heat', groups: 65536, n: 100, input: floats(MILLION), outputBytes: 4 * MILLION },
  { name: 'resample', groups: 2048, n: 100, input: floats(MILLION), outputBytes: 2 * MILLION },
  { name: 'montgomery', groups: 256, n: 1000, input: words(MILLION), outputBytes: MILLION },
  { name: 'euclid', groups: 512, n: 20, input: words(MILLION), outputBytes: MILLION },
  { name: 'edit-distance', groups: 256, n: 40, input: words(MILLION), outputBytes: MILLION },
  { name: 'variance', groups: 4096, n: 200, input: floats(MILLION), outputBytes: MILLION },
  { name: 'pair-counts', groups: 256, n: 500, input: floats(MILLION), outputBytes: 1024 },
  { name: 'half-filter', groups: 2048, n: 100, input: floats(MILLION), outputBytes: 2 * MILLION },
  { name: 'newton', optimisation: '-O0', groups: 512, n: 200, input: floats(MILLION), outputBytes: MILLION },
  { name: 'quadrature', groups: 512, n: 200, input: floats(MILLION), outputBytes: MILLION },
].map((benchmark) => ({ ...benchmark, source: `held-out/${benchmark.name}` }));
