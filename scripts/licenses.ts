/** Collects the licences of the libraries that a bundle holds, which ask to travel with their code. */
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

const LIBRARY_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

export function licensesOf(bundles: readonly Metafile[]): string {
  const inputs = bundles.flatMap((bundle) => Object.keys(bundle.inputs));
  const folders = new Set(inputs.flatMap((input) => LIBRARY_FOLDER.exec(input) ?? []).map((at) => realpathSync(at)));
  // Some libraries come with their own dependencies already bundled in. The loop also visits what it adds.
  for (const folder of folders) {
    for (const dependency of dependenciesOf(folder)) folders.add(dependency);
  }
  return [...folders].map(noticeOf).sort().join('\n\n');
}

function dependenciesOf(folder: string): string[] {
  const { dependencies = {} } = JSON.parse(read(folder, 'package.json'));
  const { resolve } = createRequire(join(folder, 'package.json'));
  return Object.keys(dependencies).flatMap(
    (name) => (resolve.paths(name) ?? []).map((modules) => join(modules, name)).find(existsSync) ?? [],
  );
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(read(folder, 'package.json'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|third-?party-?notices)/i.test(file));
  // Some libraries keep their licence only in the README.
  const texts = files.length > 0 ? files.map((file) => read(folder, file)) : [licenseSection(folder)];
  return [`${name} ${version} (${license})`, '='.repeat(80), ...texts].join('\n');
}

function licenseSection(folder: string): string {
  const section = /^(?:#+ *)?licen[cs]e\b.*/ims.exec(read(folder, 'README.md'));
  if (section === null) throw new Error(`${folder} comes with no licence`);
  return section[0];
}

function read(folder: string, file: string): string {
  return readFileSync(join(folder, file), 'utf8').trim();
}
