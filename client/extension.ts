/** The extension's entry. It activates in every window, to recognise files, so it only registers. */
import type { ExtensionContext } from 'vscode';
import { registerCounts } from './debug/counts';
import { registerDebugger } from './debug/debugger';
import { registerDrafts } from './debug/drafts';
import { registerFocus } from './debug/focus';
import { registerHipFiles } from './debug/hip-files';
import { registerInlineValues } from './debug/inline-values';
import { registerMemoryInspector } from './debug/memory-inspector';
import { registerProblems } from './debug/problems';
import { registerStartCommands } from './debug/start';
import { registerWhoWrote } from './debug/who-wrote';
import { registerDisassembly } from './disassembly';
import { registerExamples } from './examples';
import { registerLanguageDetection } from './language-detection';
import { LanguageServer } from './language-server';
import { registerRevealLine } from './reveal-line';
import { registerTargetStatus } from './target-status';
import { registerViews } from './views/views';
import { registerWaitCommands } from './wait-commands';
import { registerWalkthrough } from './walkthrough';

let server: LanguageServer | undefined;

export function activate(context: ExtensionContext): void {
  const commandPath = context.asAbsolutePath('dist/cli.js');
  server = new LanguageServer(commandPath, context.workspaceState);
  context.subscriptions.push(
    ...server.register(),
    ...registerLanguageDetection(),
    ...registerTargetStatus(server),
    ...registerDisassembly(server),
    registerRevealLine(),
    ...registerExamples(context),
    registerWalkthrough(context),
    ...registerWaitCommands(server),
    ...registerDebugger(commandPath, server),
    ...registerStartCommands(),
    ...registerHipFiles(),
    ...registerProblems(),
    ...registerDrafts(),
    ...registerCounts(),
    registerInlineValues(),
    registerWhoWrote(),
    registerMemoryInspector(),
    ...registerFocus(),
    ...registerViews(context, server),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
