import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as v from 'valibot';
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

/** `folder` is where relative include paths start. */
export function sourceOptionsOf(settings: Settings, folder: string): SourceOptions {
  const expand = (path: string): string =>
    path.replace('${workspaceFolder}', () => folder).replace(/^~(?=[/\\]|$)/, homedir);
  return {
    fallbackTarget: settings.target === '' ? undefined : settings.target,
    fallbackWaveSize: settings.waveSize === 'auto' ? undefined : settings.waveSize,
    includePaths: settings.includePaths.map((path) => resolve(folder, expand(path))),
    defines: settings.defines,
    silence: settings.silence,
  };
}
