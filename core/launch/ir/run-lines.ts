/** What the RUN lines of an LLVM test ask of llc. They are read, and never run. */

export interface LlcCommand {
  readonly triple: string | undefined;
  readonly processor: string | undefined;
  readonly features: readonly string[];
  /** Those that choose how code is generated. */
  readonly options: readonly string[];
  /** What a `sed 's/A/B/g'` before llc puts in place of a word. */
  readonly replacements: readonly { readonly word: string; readonly text: string }[];
}

/** Others could write files or load plug-ins, or make llc print something other than assembly. */
const CODE_OPTION = /^-(O\d|global-isel(-abort)?(=\w+)?|amdhsa-code-object-version=\d)$/;

export const NO_COMMAND: LlcCommand = parseLlcCommand('');

export function llcCommandsOf(text: string): LlcCommand[] {
  const joined = text.replaceAll(/\\[ \t]*\r?\n[ \t]*;+[ \t]*RUN:/g, ' ');
  return [...joined.matchAll(/\bRUN:(.*\bllc\b.*)/g)]
    .map(([, line = '']) => line)
    .filter((line) => !/\bnot\s+(--crash\s+)?llc\b/.test(line))
    .map(parseLlcCommand)
    .filter(({ triple }) => triple?.startsWith('amdgcn') ?? true);
}

/** Where an option is given twice, the last one counts. */
export function parseLlcCommand(line: string): LlcCommand {
  const start = Math.max(0, line.search(/\bllc\b/));
  const [command = ''] = line.slice(start).split('|');
  const words = command
    .replaceAll(/["']/g, '')
    .replaceAll(/(-m(?:triple|cpu|attr|arch))\s+/g, '$1=')
    .split(/\s+/);
  const flags = words.map((word) => word.replace(/^--/, '-'));
  const valuesOf = (name: string): string[] =>
    flags.filter((flag) => flag.startsWith(`-${name}=`)).map((flag) => flag.slice(name.length + 2));
  const replacements = [...line.slice(0, start).matchAll(/['"]s\/(\w+)\/([^/]*)\/g?['"]/g)];
  return {
    triple: valuesOf('mtriple').at(-1) ?? valuesOf('march').at(-1),
    processor: valuesOf('mcpu').at(-1),
    features: valuesOf('mattr')
      .flatMap((list) => list.split(','))
      .map((feature) => (/^[+-]/.test(feature) ? feature : `+${feature}`)),
    options: flags.filter((flag) => CODE_OPTION.test(flag)),
    replacements: replacements.map(([, word = '', text = '']) => ({ word, text: text.replaceAll(/\\(.)/g, '$1') })),
  };
}
