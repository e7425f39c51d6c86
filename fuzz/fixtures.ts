import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The examples and fixtures whose names end in one of these ways, in a fixed order. */
export function fixturePaths(...endings: string[]): string[] {
  return ['examples', 'test-fixtures']
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
    .filter((path) => endings.some((ending) => path.endsWith(ending)))
    .sort();
}

export function fixtureTexts(...endings: string[]): string[] {
  return fixturePaths(...endings).map((path) => readFileSync(path, 'utf8'));
}
