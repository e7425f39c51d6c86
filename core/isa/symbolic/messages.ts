/** The operand of `s_sendmsg`: a message and, before gfx11, its operation and stream. */
import { refuse, requireRange } from '../refusal';
import type { Call } from '../statement';
import type { Generation, Target } from '../target';
import { type NamedNumbers, namedNumbers, nameOfNumber, requireName } from './named-numbers';

const GFX9 = `1:INTERRUPT 2:GS 3:GS_DONE 4:SAVEWAVE 5:STALL_WAVE_GEN 6:HALT_WAVES 7:ORDERED_PS_DONE
  8:EARLY_PRIM_DEALLOC 9:GS_ALLOC_REQ 10:GET_DOORBELL 15:SYSMSG`;
const SINCE_GFX11 = `1:INTERRUPT 2:HS_TESSFACTOR 3:DEALLOC_VGPRS 9:GS_ALLOC_REQ 128:RTN_GET_DOORBELL 129:RTN_GET_DDID
  130:RTN_GET_TMA 131:RTN_GET_REALTIME 132:RTN_SAVE_WAVE 133:RTN_GET_TBA 134:RTN_GET_TBA_TO_PC`;

const MESSAGES: Record<Generation, NamedNumbers> = {
  gfx9: namedNumbers('MSG_', GFX9),
  gfx10: namedNumbers('MSG_', `${GFX9} 11:GET_DDID`),
  gfx11: namedNumbers('MSG_', `${SINCE_GFX11} 5:STALL_WAVE_GEN 6:HALT_WAVES`),
  gfx12: namedNumbers('MSG_', `${SINCE_GFX11} 135:RTN_GET_SE_AID_ID`),
};

const GEOMETRY_OPERATIONS = '1:CUT 2:EMIT 3:EMIT_CUT';

/** A message that is listed here needs an operation, and no other takes one. */
const OPERATIONS = new Map<string | undefined, NamedNumbers>([
  ['MSG_GS', namedNumbers('GS_OP_', GEOMETRY_OPERATIONS)],
  ['MSG_GS_DONE', namedNumbers('GS_OP_', `0:NOP ${GEOMETRY_OPERATIONS}`)],
  ['MSG_SYSMSG', namedNumbers('SYSMSG_OP_', '1:ECC_ERR_INTERRUPT 2:REG_RD 4:TTRACE_PC')],
]);

const ALL_OPERATIONS: NamedNumbers = new Map([...OPERATIONS.values()].flatMap((names) => [...names]));

export function isMessageWord(word: string, target: Target): boolean {
  return MESSAGES[target.generation].has(word) || ALL_OPERATIONS.has(word);
}

export function printMessage(operand: number, target: Target): string {
  const id = operand & highestMessage(target);
  const [operation, stream] = hasOperations(target) ? [(operand >> 4) & 7, (operand >> 8) & 3] : [0, 0];
  if (pack(id, operation, stream) !== operand) return String(operand);

  const name = nameOfNumber(MESSAGES[target.generation], id);
  const operations = OPERATIONS.get(name);
  if (name !== undefined && operations === undefined && operand === id) return `sendmsg(${name})`;
  const operationName = operations && nameOfNumber(operations, operation);
  if (operationName !== undefined && takesStream(name, operation)) {
    return `sendmsg(${name}, ${operationName}, ${stream})`;
  }
  if (operationName !== undefined && stream === 0) return `sendmsg(${name}, ${operationName})`;
  return `sendmsg(${id}, ${operation}, ${stream})`;
}

/** A message given by name must have exactly its own arguments. One given by number only has to fit. */
export function evaluateMessage(call: Call, target: Target): number {
  const [message, operation, stream] = call.arguments;
  if (call.arguments.length > 3) refuse(call, 'operand', 'sendmsg takes a message, an operation and a stream');
  if (typeof message !== 'string') {
    const code =
      typeof operation === 'string' ? requireName(call, 'an operation', ALL_OPERATIONS, operation) : operation;
    return pack(
      requireRange(call, 'the message', message, 0, highestMessage(target)),
      requireRange(call, 'the operation', code ?? 0, 0, 7),
      requireRange(call, 'the stream', stream ?? 0, 0, 3),
    );
  }

  const id = requireName(call, `a message of ${target.name}`, MESSAGES[target.generation], message);
  const operations = OPERATIONS.get(message);
  if (operations === undefined) {
    return operation === undefined ? id : refuse(call, 'operand', `${message} takes no operation`);
  }
  if (operation === undefined) refuse(call, 'operand', `${message} needs one of ${[...operations.keys()].join(', ')}`);
  const name = typeof operation === 'number' ? (nameOfNumber(operations, operation) ?? operation) : operation;
  const code = requireName(call, `an operation of ${message}`, operations, name);
  if (stream !== undefined && !takesStream(message, code)) refuse(call, 'operand', `${name} takes no stream`);
  return pack(id, code, requireRange(call, 'the stream', stream ?? 0, 0, 3));
}

function hasOperations({ generation }: Target): boolean {
  return MESSAGES[generation].has('MSG_GS');
}

function highestMessage(target: Target): number {
  return hasOperations(target) ? 0xf : 0xff;
}

function takesStream(message: string | undefined, operation: number): boolean {
  return message !== 'MSG_SYSMSG' && operation !== 0;
}

function pack(id: number, operation: number, stream: number): number {
  return id | (operation << 4) | (stream << 8);
}
