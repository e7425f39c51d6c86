import { expect, test } from 'vitest';
import { parseCommand } from './commands';

test.each([
  ['focus (2,1,3)/1', { workgroup: [2, 1, 3], wave: 1 }],
  ['focus (2,1,3)/1 lane 31', { workgroup: [2, 1, 3], wave: 1, lane: 31 }],
  ['  FOCUS( 2, 1 ) / 1   Lane 0x1f ', { workgroup: [2, 1, 0], wave: 1, lane: 31 }],
  ['focus 7/1', { workgroup: [7, 0, 0], wave: 1 }],
  ['focus wave 1', { wave: 1 }],
  ['focus block (2,1,3) thread (7,3,1)', { workgroup: [2, 1, 3], workItem: [7, 3, 1] }],
  ['focus thread 70', { workItem: [70, 0, 0] }],
  ['thread (7,3,1)', { workItem: [7, 3, 1] }],
  ['thread 7', { threadId: 7 }],
  ['lane 7', { lane: 7 }],
  ['lane', {}],
])('%s moves the focus', (text, target) => {
  expect(parseCommand(text)).toEqual({ kind: 'focus', target });
});

test.each(['v3', 'lane + 1', 'lane - 1', 'info[3]', 'thread == 2', 'isnan(v3.f32)', 'lanes'])(
  '%s is an expression',
  (text) => {
    expect(parseCommand(text)).toBeUndefined();
  },
);

test.each([
  ['focus (1,2', "expected ')' after '(1,2'; write focus (2,1,3)/1 lane 31, or"],
  ['focus (1,2,3,4)', "expected ')' after '(1,2,3', but found ','"],
  ['focus (1)/1.5', "expected a whole number after '(1)/', but found '1.5'"],
  ['lane -1', "expected a whole number after 'lane', but found '-'"],
  ['lane 1 2', "unexpected '2' after 'lane 1'"],
  ['info', 'info takes one of threads, lanes, dispatches, registers'],
  ['info treads', 'did you mean threads?'],
  ['focsu block 3', "unknown command 'focsu'; did you mean focus?"],
  ['backtrace full', "unknown command 'backtrace'; 'help' lists them"],
  ['who am i', "as in 'who wrote v3'"],
])('%s is refused', (text, message) => {
  expect(() => parseCommand(text)).toThrow(message);
});
