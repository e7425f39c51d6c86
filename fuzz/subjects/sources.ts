/** Source text, through all that the editor and `lanewise asm` do with it. */
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { explainAt } from '../../core/analysis/explain/explain';
import { findings } from '../../core/analysis/findings';
import { SourceModel } from '../../core/analysis/source/source-model';
import { syntaxErrors } from '../../core/assembler/diagnostics';
import { readCodeObject } from '../../core/object/read';
import { fixturePaths, fixtureTexts } from '../fixtures';
import { textMutator } from '../mutate';
import { allowingRefusal, type Subject } from '../subject';

const HOVERS = 8;

export const gas = (): Subject => sourcesEndingIn('.s');
export const preprocessor = (): Subject => sourcesEndingIn('.S');
export const sp3 = (): Subject => sourcesEndingIn('.sp3');

function sourcesEndingIn(extension: string): Subject {
  const mutate = textMutator(fixtureTexts(extension));
  const included = new Map(fixturePaths('.inc').map((path) => [basename(path), readFileSync(path, 'utf8')]));
  return (random) => {
    const text = mutate(random);
    async function run(): Promise<void> {
      const model = analyse(`fuzzed${extension}`, text, included);
      const lines = text.split('\n');
      for (let hover = 0; hover < HOVERS; hover++) {
        const line = random(lines.length);
        explainAt({ model, file: model.mainFile, line, column: random(lines[line]?.length ?? 0) });
      }
      if (syntaxErrors(model.assembly).length === 0) await allowingRefusal(() => readCodeObject(model.assembly.elf()));
    }
    return { input: text, run };
  };
}

/** Bad source gives diagnostics, so here even a refusal is a find. */
function analyse(path: string, text: string, included: ReadonlyMap<string, string>): SourceModel {
  try {
    const model = new SourceModel({ path, text }, { readFile: (name) => included.get(basename(name)) });
    findings(model.program);
    return model;
  } catch (error) {
    throw Object.assign(new Error(String(error)), { stack: error instanceof Error ? error.stack : undefined });
  }
}
