import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CODE_OBJECT_EDITOR, Command, ContextKey, WALKTHROUGH } from '../client/names';
import { FORMATS } from '../core/debugger/views/model';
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

test('the manifest asks only for context keys that the code sets', () => {
  const conditions = [...Object.values(contributes.menus).flat(), ...contributes.keybindings].map(({ when }) => when);
  const events = contributes.walkthroughs.flatMap(({ steps }) => steps.flatMap((step) => step.completionEvents ?? []));
  conditions.push(...events.filter((event) => event.startsWith('onContext:')));
  const keys = conditions.flatMap((condition) => condition.match(/\blanewise\.\w+/g) ?? []);
  expect(new Set(keys)).toEqual(new Set(Object.values(ContextKey)));
});

test("no file extension of other processors' assembly is claimed", () => {
  const claimed = contributes.languages.flatMap(({ extensions = [] }) => extensions);
  expect(claimed.filter((extension) => /^\.(s|asm|inc)$/i.test(extension))).toEqual([]);
});

test("the walkthrough's links lead to commands and examples", () => {
  const { steps } = contributes.walkthroughs.find(({ id }) => id === WALKTHROUGH);
  const links = steps.flatMap(({ description }) => [
    ...description.matchAll(/\(command:(?:toSide:)?(.+?)(?:\?(.+))?\)/g),
  ]);
  expect(Object.values(Command)).toEqual(expect.arrayContaining(links.map(([, command]) => command)));
  const examples = links.flatMap(([, , query]) => (query ? [JSON.parse(decodeURIComponent(query))] : []));
  expect(examples).toContain('bugs.s');
  expect(examples.filter((name) => !existsSync(`examples/${name}`))).toEqual([]);
});

describe('the manual', () => {
  const page = readFileSync('docs/vs-code.md', 'utf8');

  test('names the oldest VS Code that the manifest allows', () => {
    expect(page).toContain(`VS Code ${engines.vscode.replace('^', '')} or later`);
  });

  test('lists every command and key', () => {
    const shown = contributes.commands.filter(({ command }) => command !== Command.openExample);
    const titles = shown.map(({ title }) => title.replace('...', ''));
    expect(titles.filter((title) => !page.includes(title))).toEqual([]);
    const keys = contributes.keybindings.map(({ key }) => key);
    expect(keys.filter((key) => !page.toLowerCase().includes(key))).toEqual([]);
  });

  test('gives every setting with its default', () => {
    const rows = [...page.slice(page.indexOf('## Settings')).matchAll(/^\| `(.+?)` \| `(.+?)` \|/gm)];
    expect(rows.map(([, name, value]) => [`lanewise.${name}`, JSON.parse(value)])).toEqual(
      Object.entries(contributes.configuration.properties).map(([name, setting]) => [name, setting.default]),
    );
  });

  test("lists the Lanes view's formats", () => {
    const [table] = /^\| Format \|.*?\n\n/ms.exec(readFileSync('docs/views.md', 'utf8'));
    const listed = [...table.matchAll(/`(\w+)`/g)].map(([, format]) => format);
    expect(new Set(listed)).toEqual(new Set(FORMATS));
  });
});
