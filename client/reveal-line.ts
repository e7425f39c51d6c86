import { commands, type Disposable, Range, Uri, window } from 'vscode';
import { Command } from './names';

/** The command behind the server's code lenses. */
export function registerRevealLine(): Disposable {
  return commands.registerCommand(Command.revealLine, async (uri: string, line: number) => {
    await window.showTextDocument(Uri.parse(uri), { selection: new Range(line, 0, line, 0) });
  });
}
