/** Gives scalars their types, and checks a document against its schema. */
import type { MetadataValue } from '../../../object/metadata';
import { didYouMean } from '../../../support/suggest';
import { integerValue } from '../expressions/parser';
import type { MapNode, Problem, ScalarNode, YamlNode } from './node';
import type { MapSchema, ScalarSchema, Schema } from './schema';

const KIND_NAMES = {
  string: 'a string',
  integer: 'an integer',
  boolean: 'true or false',
  list: 'a list',
  map: 'a map of keys',
};

/** Adds what is wrong to `problems`. `name` is how messages call the node. */
export function convertNode(
  node: YamlNode,
  schema: Schema | undefined,
  name: string,
  problems: Problem[],
): MetadataValue {
  const complain = (message: string): null => {
    problems.push({ position: node.position, message });
    return null;
  };
  const wrongKind = (expected: Schema): null => complain(`${name} must be ${KIND_NAMES[expected.kind]}`);

  if (node.kind === 'map') {
    return schema === undefined || schema.kind === 'map' ? convertMap(node, schema, name, problems) : wrongKind(schema);
  }
  if (node.kind === 'list') {
    if (schema !== undefined && schema.kind !== 'list') return wrongKind(schema);
    if (schema?.length !== undefined && node.items.length !== schema.length)
      return complain(`${name} must have ${schema.length} items`);
    return node.items.map((item) => convertNode(item, schema?.item, `an item of ${name}`, problems));
  }
  if (schema?.kind === 'list' || schema?.kind === 'map') return wrongKind(schema);
  if (schema?.oneOf !== undefined && !schema.oneOf.includes(node.text)) {
    return complain(`'${node.text}' is not a value for ${name}${didYouMean(node.text, schema.oneOf)}`);
  }
  if (schema === undefined) return untypedValue(node);
  return typedValue(node.text, schema) ?? wrongKind(schema);
}

function convertMap(node: MapNode, schema: MapSchema | undefined, name: string, problems: Problem[]): MetadataValue {
  const missing = schema?.required.filter((key) => !node.members.has(key)) ?? [];
  if (missing.length > 0) problems.push({ position: node.position, message: `${name} needs ${missing.join(', ')}` });
  return Object.fromEntries(
    [...node.members].map(([key, member]) => [
      keyName(key),
      convertNode(member, schema?.members.get(key), key, problems),
    ]),
  );
}

/** PAL's registers are keyed by number, which may have the register's name after it: `0x2e12 (COMPUTE_PGM_RSRC1)`. */
function keyName(key: string): string {
  const number = /^(\d\w*)(?: \(.*\))?$/.exec(key)?.[1];
  return String((number === undefined ? undefined : integerValue(number)) ?? key);
}

function typedValue(text: string, { kind }: ScalarSchema): MetadataValue | undefined {
  if (kind === 'string') return text;
  if (kind === 'integer') return integerIn(text);
  if (/^(?:true|yes|y|on)$/i.test(text)) return true;
  if (/^(?:false|no|n|off)$/i.test(text)) return false;
  // Some keys have been integers in one version of LLVM and booleans in another.
  return /^[01]$/.test(text) ? Number(text) : undefined;
}

function untypedValue({ text, isString }: ScalarNode): MetadataValue {
  if (isString) return text;
  if (text === 'true' || text === 'false') return text === 'true';
  return integerIn(text) ?? (/^-?\d+\.\d*(?:e[+-]?\d+)?$/i.test(text) ? Number(text) : text);
}

function integerIn(text: string): number | bigint | undefined {
  const magnitude = integerValue(text.replace(/^-/, ''));
  if (magnitude === undefined || magnitude >> 64n !== 0n) return undefined;
  const integer = text.startsWith('-') ? -magnitude : magnitude;
  return magnitude >> 32n === 0n ? Number(integer) : integer;
}
