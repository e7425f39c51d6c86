/** Chooses what to say about the place under the cursor. */
import { canonicalMnemonic, hasMnemonic, splitSuffix } from '../../isa/opcodes';
import { summaryOf } from '../../isa/summaries/summary';
import type { SourceRange } from '../../support/diagnostic';
import { nameAt } from '../source/names';
import type { Cursor } from '../source/source-model';
import { type Token, tokenAt } from '../source/tokens';
import { writtenRegisters } from '../source/written-operands';
import { explainDelay } from './delay-alu';
import { type Explanation, heading, link, paragraph } from './explanation';
import { describeKeyword } from './glossary/keywords';
import { describeModifier } from './glossary/modifiers';
import { describeSpecialRegister } from './glossary/registers';
import { explainExpansion, explainInstruction } from './instruction';
import { explainName } from './name';
import { explainNumber } from './number';
import { explainArgumentLoad, explainRegister, type Use } from './register';
import { explainWait } from './wait';

export interface Explained {
  readonly range: SourceRange;
  readonly explanation: Explanation;
}

export function explainAt(cursor: Cursor): Explained | undefined {
  const { file, line, column } = cursor;
  const tokens = file.tokens(line);
  const token = tokenAt(tokens, column);
  if (token === undefined) return undefined;

  const entity = nameAt(cursor)?.entity;
  const name = entity && explainName(cursor, entity);
  const register = token.kind === 'head' ? undefined : registerAt(cursor, tokens);
  const range = file.rangeOf(line, token);
  if (token.kind === 'head') return combine(range, name ?? explainKeyword(cursor, token), explainLine(cursor));
  if (name !== undefined) return combine(range, name, register?.explanation);
  return register ?? combine(range, explainWord(cursor, tokens, token));
}

function combine(range: SourceRange, ...parts: (Explanation | undefined)[]): Explained | undefined {
  const present = parts.flatMap((part) => (part?.length ? [part] : []));
  const explanation = present.flatMap((part, position) =>
    position > 0 ? [{ kind: 'separator' } as const, ...part] : part,
  );
  return explanation.length === 0 ? undefined : { range, explanation };
}

function explainLine(cursor: Cursor): Explanation | undefined {
  const { model, file, line } = cursor;
  const indexes = model.instructionsAt(file.path, line);
  const use = firstUse(cursor);
  const instruction = model.assembly.instructions[indexes[0] ?? -1]?.instruction;
  if (use === undefined || instruction === undefined) {
    const isBadLine = indexes.every((index) => model.assembly.instructions[index]?.instruction === undefined);
    return isBadLine ? undefined : explainExpansion(model, indexes);
  }
  // Only these need the graph, which most hovers should not wait for.
  const notes = /^s_(load_|delay_alu|wait)/.test(instruction.mnemonic) ? explainInContext(use) : [];
  const expansion = indexes.length > 1 ? explainExpansion(model, indexes) : [];
  return explainInstruction(instruction, model.assembly.machine, [...explainBranch(use), ...notes, ...expansion]);
}

function explainInContext(use: Use): Explanation {
  return [...explainArgumentLoad(use), ...explainDelay(use.routine, use.index, use.path), ...explainWait(use)];
}

function explainBranch({ routine, index, path }: Use): Explanation {
  const placed = routine.placed(index);
  const destination = routine.assembly.instructions[placed?.branchTarget ?? -1];
  if (placed === undefined || destination === undefined) return [];
  const distance = destination.address - placed.address;
  const way = `${Math.abs(distance)} bytes ${distance > 0 ? 'ahead' : 'back'}`;
  return [paragraph('The target is on ', link(destination.site, path), `, ${way}.`)];
}

/** The first instruction that is written on the cursor's line itself. */
function firstUse({ model, file, line }: Cursor): Use | undefined {
  const [index] = model.instructionsAt(file.path, line);
  const routine = index === undefined ? undefined : model.program.routineAt(index);
  if (index === undefined || routine === undefined || !model.isWrittenAt(index, file.path, line)) return undefined;
  return { routine, index: index - routine.source.first, path: file.path };
}

function registerAt(cursor: Cursor, tokens: readonly Token[]): Explained | undefined {
  const { model, file, line, column } = cursor;
  const use = firstUse(cursor);
  const instruction = use?.routine.placed(use.index)?.instruction;
  if (use === undefined || instruction === undefined) return undefined;
  const written = writtenRegisters(tokens, instruction).find(({ start, end }) => start <= column && column <= end);
  if (written === undefined) return undefined;
  const uses = model.instructionsAt(file.path, line).length;
  const caveat = uses > 1 ? [paragraph(`That is for the first of the ${uses} instructions that this line gives.`)] : [];
  return { range: file.rangeOf(line, written), explanation: [...explainRegister(use, written), ...caveat] };
}

/** A directive, or the mnemonic of a line that gave no instruction. */
function explainKeyword(cursor: Cursor, { text }: Token): Explanation | undefined {
  const { model, file } = cursor;
  const description = describeKeyword(text, file.dialect);
  if (description !== undefined) return [heading(text), paragraph(description)];
  const use = firstUse(cursor);
  if (use?.routine.placed(use.index)?.instruction !== undefined) return undefined;

  const { target } = model.assembly.machine;
  const mnemonic = canonicalMnemonic(target, splitSuffix(text.toLowerCase()).mnemonic);
  const summary = hasMnemonic(target, mnemonic) ? summaryOf(mnemonic) : undefined;
  return summary === undefined ? undefined : [heading(mnemonic), paragraph(summary)];
}

function explainWord({ file }: Cursor, tokens: readonly Token[], token: Token): Explanation | undefined {
  const { kind, text } = token;
  if (kind === 'number') {
    const position = tokens.indexOf(token);
    const beforeSign = tokens[position - 2];
    const isNegated =
      tokens[position - 1]?.text === '-' && (beforeSign?.kind === 'head' || /^[,:=([]$/.test(beforeSign?.text ?? ''));
    return explainNumber(text, isNegated);
  }
  const description = describeSpecialRegister(text) ?? describeModifier(text) ?? describeKeyword(text, file.dialect);
  return description === undefined ? undefined : [heading(text), paragraph(description)];
}
