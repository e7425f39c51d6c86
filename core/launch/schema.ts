/** What a launch may say: the one source for launch files, debug requests, flags and the editor's completion. */
import * as v from 'valibot';
import { UsageError } from '../support/errors';
import { didYouMean } from '../support/suggest';
import { ELEMENT_TYPE_NAMES } from './data/element-type-names';

export type Launch = v.InferOutput<typeof launchSchema>;
export type BufferSettings = v.InferOutput<typeof bufferSchema>;
export type Argument = v.InferOutput<typeof argumentSchema>;
export type RegisterValue = v.InferOutput<typeof registerSchema>;

/** A number, a number in a string, or `&name`. */
export type Scalar = v.InferOutput<typeof scalarSchema>;

/** What VS Code puts in every debug configuration, apart from keys that start with `__`. */
const EDITOR_KEYS = new Set([
  'type',
  'request',
  'name',
  'noDebug',
  'preLaunchTask',
  'postDebugTask',
  'preRestartTask',
  'postRestartTask',
  'presentation',
  'internalConsoleOptions',
  'serverReadyAction',
  'suppressMultipleSessionWarning',
  'debugServer',
  'linux',
  'osx',
  'windows',
  '$schema',
]);

const scalarSchema = v.union([v.number(), v.string()], expected('a number or a string'));
const scalarsSchema = v.union([v.number(), v.string(), v.array(scalarSchema)], expected('a number or a list of them'));
const textSchema = v.pipe(v.string(expected('a string')), v.nonEmpty('must not be empty'));

const typedValueEntries = v.entriesFromList(ELEMENT_TYPE_NAMES, v.optional(scalarsSchema));

const bufferSchema = objectOf({
  type: optional(
    v.picklist(ELEMENT_TYPE_NAMES, expected(`one of ${ELEMENT_TYPE_NAMES.join(', ')}`)),
    'The type of the elements. A .npy file states its own.',
  ),
  count: optional(wholeNumber(0), 'The number of elements, unless `values` or `file` gives it.'),
  fill: optional(scalarSchema, 'A number, "iota" (0, 1, 2, ...) or "random". Without it, elements are zero.'),
  values: optional(
    v.array(scalarSchema, expected('a list')),
    'The first elements. "&x" is the 64-bit address of buffer x, in as many elements as that takes.',
  ),
  file: optional(textSchema, 'A .npy file, or raw bytes under any other name, to read the elements from.'),
  save: optional(textSchema, 'A .npy or raw file that is replaced with the elements after a successful run.'),
});

const argumentSchema = v.union(
  [
    v.pipe(v.string(), v.description('"&x" or "&x+16": the address of a buffer.')),
    objectOf({
      ...typedValueEntries,
      bytes: optional(v.string(expected('a string')), 'Bytes in hex, in the order in which they lie in memory.'),
      lds: optional(wholeNumber(0), 'For a pointer to dynamic LDS: how many bytes to give it.'),
    }),
  ],
  expected('"&buffer" or a value with its type, such as {"u32": 256}'),
);

const registerSchema = v.union(
  [v.number(), v.string(), v.array(scalarSchema), objectOf(typedValueEntries)],
  expected('a number, "&buffer", a list, or a value with its type'),
);

export const launchSchema = objectOf({
  program: v.pipe(
    textSchema,
    v.description(
      'Assembly (.s, .sp3), a code object (.hsaco, .co, .o), HIP (.hip, .cpp, .cu), OpenCL C (.cl), C or LLVM IR (.ll).',
    ),
  ),
  cwd: optional(textSchema, "The folder that paths start from: by default the workspace, or the launch file's folder."),
  target: optional(textSchema, "The processor, such as gfx1201, if the file doesn't say."),
  fallbackTarget: optional(textSchema, 'The processor to assume if neither the file nor `target` names one.'),
  waveSize: optional(v.picklist([32, 64], expected('32 or 64')), "Lanes in a wave, if the file doesn't say."),
  fallbackWaveSize: optional(
    v.picklist([32, 64], expected('32 or 64')),
    'The lanes to assume if neither the source nor `waveSize` gives them.',
  ),
  includePaths: optional(v.array(textSchema, expected('a list')), 'Folders in which to look for included files.'),
  defines: optional(
    v.record(v.string(), scalarSchema, expected('an object')),
    'Symbols to define before the source is read.',
  ),
  clang: optional(textSchema, 'The clang to compile with: a path, or a name on PATH. By default one is looked for.'),
  compilerFlags: optional(
    v.array(textSchema, expected('a list')),
    'More flags for clang, such as "-std=c++20" or "-O1".',
  ),
  programArgs: optional(
    v.array(v.string(expected('a string')), expected('a list')),
    "Arguments for a HIP program's main().",
  ),
  sources: optional(v.array(textSchema, expected('a list')), 'Further HIP, C++ and C files of a whole program.'),
  env: optional(
    v.record(v.string(), v.string(expected('a string')), expected('an object')),
    'Environment variables to add for a whole program.',
  ),
  stdin: optional(textSchema, 'A file for a whole program to read as its standard input.'),
  kernel: optional(textSchema, 'The kernel to run, if there are several: its symbol or its plain C++ name.'),
  grid: optional(dimensions(), 'Workgroups in x, y and z, as in <<<grid, block>>>.'),
  block: optional(dimensions(), 'Work-items of a workgroup in x, y and z.'),
  sharedMemory: optional(wholeNumber(0), 'Bytes of dynamic LDS for each workgroup.'),
  stackSize: optional(wholeNumber(0), 'Bytes of stack for each work-item, if the kernel has a dynamic stack.'),
  buffers: optional(
    v.record(
      v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/, "is no name for a buffer: use letters, digits and '_'")),
      bufferSchema,
      expected('an object'),
    ),
    'Device memory, by name.',
  ),
  args: optional(
    v.array(argumentSchema, expected('a list')),
    'The kernel\'s arguments, such as "&x" or {"f32": 2}. Hidden arguments are filled in.',
  ),
  registers: optional(
    v.record(v.string(), registerSchema, expected('an object')),
    'Values that registers start with, such as {"s[0:1]": "&table", "s2": 64}. For SP3 and bare code.',
  ),
  seed: optional(wholeNumber(0), 'Chooses the values of buffers that are filled with "random".'),
  timeout: optional(
    v.pipe(v.number(expected('a number of seconds')), v.minValue(0.001, expected('at least 0.001 seconds'))),
    'Seconds after which to stop, not counting pauses.',
  ),
  sanitize: optional(
    v.boolean(expected('true or false')),
    'Look for races, missing waits and other such mistakes while the kernel runs. By default, only when debugging.',
  ),
  threads: optional(wholeNumber(1), 'The most threads to spread workgroups over. By default, one for each core.'),
  stopOnEntry: optional(v.boolean(expected('true or false')), "Stops the debugger at the kernel's first instruction."),
});

/** Checks the shape of a launch. What depends on the kernel or on files is checked when it is prepared. */
export function parseLaunch(input: unknown): Launch {
  if (!isPlainObject(input)) throw new UsageError('a launch is an object, with at least the key "program"');
  const isOurs = (key: string): boolean => !key.startsWith('__') && !EDITOR_KEYS.has(key);
  const result = v.safeParse(launchSchema, Object.fromEntries(Object.entries(input).filter(([key]) => isOurs(key))));
  if (result.success) return result.output;
  const mostListed = 10;
  const problems = result.issues.slice(0, mostListed).map((issue) => describeIssue(issue, ''));
  throw new UsageError(problems.join('\n'));
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function describeIssue(issue: v.BaseIssue<unknown>, outerPath: string): string {
  const steps = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  const path = outerPath + steps.join('');
  // Of a union's alternatives, one that failed further in is the one that was meant.
  const inner = issue.issues?.find((alternative) => alternative.path !== undefined);
  return inner === undefined ? `${path.slice(1)}: ${issue.message}` : describeIssue(inner, path);
}

function expected(what: string): (issue: v.BaseIssue<unknown>) => string {
  return ({ input }) => {
    const mostShown = 40;
    const written = JSON.stringify(input) ?? 'nothing';
    return `expected ${what}, not ${written.length > mostShown ? `${written.slice(0, mostShown)}...` : written}`;
  };
}

function objectOf<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'Object') return expected('an object')(issue);
    if (issue.expected !== 'never') return 'is missing';
    const keys = Object.keys(entries);
    return `unknown key${didYouMean(String(issue.input), keys) || `; the keys here are ${keys.join(', ')}`}`;
  });
}

function optional<Value>(
  schema: v.GenericSchema<Value>,
  description: string,
): v.OptionalSchema<v.GenericSchema<Value>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}

function wholeNumber(least: number): v.GenericSchema<number> {
  const message = expected(`a whole number of at least ${least}`);
  return v.pipe(v.number(message), v.integer(message), v.minValue(least, message));
}

function dimensions(): v.GenericSchema<number[]> {
  const message = expected('a list of one to three sizes, such as [64] or [16, 16]');
  return v.pipe(v.array(wholeNumber(1), message), v.minLength(1, message), v.maxLength(3, message));
}
