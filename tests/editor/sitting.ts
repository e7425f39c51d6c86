/** One sitting in a real VS Code. Its tests share the editor, and each goes on from where the last one ended. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, vi } from 'vitest';
import { type RealEditor, startEditor, whatTheEditorLacks } from '../../test-support/code-server';
import { describeUnless } from '../../test-support/tools';
import { Editor } from './editor';

/** Filled in before the first test. */
export interface Sitting {
  editor: Editor;
  folder: string;
}

const FAILURE_SCREENSHOT = '.cache/editor-failure.png';

export function describeSitting(
  title: string,
  prepare: (folder: string, profile: string) => void,
  defineTests: (sitting: Sitting) => void,
) {
  // A test has several steps, and each may be slow while the other test files run.
  vi.setConfig({ testTimeout: 300_000 });
  const lacking = whatTheEditorLacks();

  describeUnless(lacking, title, () => {
    const sitting = {} as Sitting;
    let root: string;
    let running: RealEditor | undefined;
    let failedTest: string | undefined;

    beforeAll(async () => {
      if (lacking !== undefined) return;
      root = mkdtempSync(join(tmpdir(), 'lanewise é '));
      sitting.folder = join(root, 'kernels');
      const profile = join(root, 'profile');
      prepare(sitting.folder, profile);
      running = await startEditor(profile, sitting.folder);
      sitting.editor = new Editor(running.page);
    });

    afterEach(async ({ task }) => {
      if (task.result?.state !== 'fail') return;
      await sitting.editor.page.screenshot({ path: FAILURE_SCREENSHOT });
      failedTest = task.name;
    });

    beforeEach(({ skip }) => {
      if (failedTest !== undefined) skip(`it goes on from "${failedTest}", which failed: see ${FAILURE_SCREENSHOT}`);
    });

    afterAll(async () => {
      await running?.close();
      if (root !== undefined) rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    });

    defineTests(sitting);
  });
}
