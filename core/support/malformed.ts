import { type BaseIssue, getDotPath } from 'valibot';

/** What is wrong with a protocol's request, from the first issue that its schema found. */
export function describeMalformed(issue: BaseIssue<unknown>): string {
  const problem =
    issue.input === undefined ? 'is missing' : `must be ${issue.expected ?? 'whole'}, not ${issue.received}`;
  return `malformed request: ${getDotPath(issue) ?? 'arguments'} ${problem}`;
}
