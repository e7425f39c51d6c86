import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import * as v from 'valibot';
import { URI } from 'vscode-uri';
import type { SourceOptions } from '../core/assembler/assembly';

import { DEFAULT_SETTINGS, type Settings } from './protocol';

/** Editors don't enforce a setting's type, so each one that is wrong falls back on its default. */
const settingsSchema = v.object({
  target: v.fallback(v.pipe(v.string(), v.trim()), DEFAULT_SETTINGS.target),
  waveSize: v.fallback(v.picklist(['auto', 32, 64]), DEFAULT_SETTINGS.waveSize),
  includePaths: v.fallback(v.array(v.string()), []),
  defines: v.fallback(v.record(v.string(), v.union([v.string(), v.number()])), {}),
  silence: v.fallback(v.array(v.string()), []),
  pressureHints: v.fallback(v.picklist(['all', 'changes', 'peak', 'off']), DEFAULT_SETTINGS.pressureHints),
  codeLens: v.fallback(v.boolean(), DEFAULT_SETTINGS.codeLens),
});

/** Later sources override earlier ones. */
export function readSettings(...sources: unknown[]): Settings {
  return v.parse(settingsSchema, Object.assign({}, ...sources));
}

/** `folder` is where relative include paths start, and where a document that is no file looks first. */
export function sourceOptionsOf(settings: Settings, path: string, folder: string): SourceOptions {
  const includePaths = isAbsolute(path) ? settings.includePaths : ['.', ...settings.includePaths];
  return {
    fallbackTarget: settings.target === '' ? undefined : settings.target,
    fallbackWaveSize: settings.waveSize === 'auto' ? undefined : settings.waveSize,
    // Spelled as the paths of open documents are, with a drive's letter in lower case.
    includePaths: includeFolders(includePaths, folder).map((each) => URI.file(each).fsPath),
    defines: settings.defines,
    silence: settings.silence,
  };
}

function includeFolders(paths: readonly string[], folder: string): string[] {
  const expand = (path: string): string =>
    path.replace('${workspaceFolder}', () => folder).replace(/^~(?=[/\\]|$)/, homedir);
  return paths.map((path) => resolve(folder, expand(path)));
}
