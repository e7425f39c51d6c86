/** Collects the licences of the libraries that a bundle holds, which ask to travel with their code. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

const LIBRARY_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

export function licensesOf(bundles: readonly Metafile[]): string {
  const folders = bundles
    .flatMap((bundle) => Object.keys(bundle.inputs))
    .flatMap((input) => LIBRARY_FOLDER.exec(input) ?? []);
  return [...new Set(folders)].sort().map(noticeOf).join('\n\n');
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|third-?party-?notices)/i.test(file));
  // Some libraries keep their licence only in the README.
  const texts = files.length > 0 ? files.map((file) => read(folder, file)) : [licenseSection(folder)];
  return [`${name} ${version} (${license})`, '-'.repeat(80), ...texts].join('\n');
}

function licenseSection(folder: string): string {
  const section = /^(?:#+ *)?licen[cs]e\b.*/ims.exec(read(folder, 'README.md'));
  if (section === null) throw new Error(`${folder} comes with no licence`);
  return section[0];
}

function read(folder: string, file: string): string {
  return readFileSync(join(folder, file), 'utf8').trim();
}
