import { summarizeMemory } from './memory';
import { summarizer } from './rules';
import { summarizeScalar } from './scalar';
import { summarizeVector } from './vector';

const summarize = summarizer({ 'v_(.*)': summarizeVector, '(.*)': summarizeMemory, 's_(.*)': summarizeScalar });

/** One sentence on what an instruction does. Sources are called a, b and c, in their written order. */
export function summaryOf(mnemonic: string): string | undefined {
  return summarize(mnemonic)
    ?.replace(/\ba (?=unsigned|8\b)/g, 'an ')
    .concat('.');
}
