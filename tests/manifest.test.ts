import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CODE_OBJECT_EDITOR, Command, WALKTHROUGH } from '../client/names';
import { parseLaunch } from '../core/launch/schema';
import { contributes, engines } from '../package.json';
import { configurationAttributes } from '../scripts/launch-schema';
import { ClientCommand, DEFAULT_SETTINGS } from '../server/protocol';

const [debuggerEntry] = contributes.debuggers;

test('the launch schema is up to date (npm run generate:manifest)', () => {
  expect(debuggerEntry.configurationAttributes).toEqual(configurationAttributes);
});

test.each(debuggerEntry.configurationSnippets)('the snippet $label is a valid launch', ({ body }) => {
  expect(parseLaunch(body)).toHaveProperty('program');
});

test.each(Object.entries(DEFAULT_SETTINGS))("the setting %s has the server's default", (name, value) => {
  expect(contributes.configuration.properties[`lanewise.${name}`].default).toEqual(value);
});

test('the manifest and the code name the same commands and editor', () => {
  const declared = contributes.commands.map(({ command }) => command);
  expect([...declared, ...Object.values(ClientCommand)].sort()).toEqual(Object.values(Command).sort());
  const used = [...Object.values(contributes.menus).flat(), ...contributes.keybindings].map(({ command }) => command);
  expect(declared).toEqual(expect.arrayContaining(used));
  expect(contributes.customEditors).toMatchObject([{ viewType: CODE_OBJECT_EDITOR }]);
});

test("no file extension of other processors' assembly is claimed", () => {
  const claimed = contributes.languages.flatMap(({ extensions = [] }) => extensions);
  expect(claimed.filter((extension) => /^\.(s|asm|inc)$/i.test(extension))).toEqual([]);
});

test("the walkthrough's links lead to commands and examples", () => {
  const { steps } = contributes.walkthroughs.find(({ id }) => id === WALKTHROUGH);
  const links = steps.flatMap(({ description }) => [...description.matchAll(/\(command:toSide:(.+?)(?:\?(.+))?\)/g)]);
  expect(Object.values(Command)).toEqual(expect.arrayContaining(links.map(([, command]) => command)));
  const examples = links.flatMap(([, , query]) => (query ? [JSON.parse(decodeURIComponent(query))] : []));
  expect(examples).toContain('bugs.s');
  expect(examples.filter((name) => !existsSync(`examples/${name}`))).toEqual([]);
});

test('the manual names the oldest VS Code that the manifest allows', () => {
  expect(readFileSync('docs/vs-code.md', 'utf8')).toContain(`VS Code ${engines.vscode.replace('^', '')} or later`);
});
