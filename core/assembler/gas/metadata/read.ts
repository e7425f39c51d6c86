/** Reads a block of metadata, and remembers the result while the block stays the same. */
import type { MetadataValue } from '../../../object/metadata';
import type { Statement } from '../source/statement';
import { convertNode } from './convert';
import type { Position, Problem, YamlNode } from './node';
import { type MapSchema, VERSION_2_SCHEMA } from './schema';
import { readBySchema } from './schema-reader';
import { readYaml } from './yaml-reader';

export interface MetadataReading {
  /** Absent if the text has no structure to speak of. */
  readonly document: MetadataValue | undefined;
  readonly problems: readonly Problem[];
  /** By the symbol of each kernel's descriptor. */
  readonly kernelNumbers: ReadonlyMap<string, readonly { key: string; value: number; position: Position }[]>;
  /** Present if the indentation is lost: what each line should have. */
  readonly indentation?: ReadonlyMap<number, number>;
}

const MAX_BLOCKS_KEPT = 8;

export class MetadataCache {
  private readonly recent: { lines: readonly Statement[]; schema: MapSchema; reading: MetadataReading }[] = [];

  read(lines: readonly Statement[], schema: MapSchema): MetadataReading {
    const isSame = (other: readonly Statement[]): boolean =>
      other.length === lines.length && other.every((line, index) => line.text === lines[index]?.text);
    const known = this.recent.find((entry) => entry.schema === schema && isSame(entry.lines));
    if (known !== undefined) return known.reading;
    const reading = readMetadata(
      lines.map((line) => line.text),
      schema,
    );
    if (this.recent.push({ lines, schema, reading }) > MAX_BLOCKS_KEPT) this.recent.shift();
    return reading;
  }
}

function readMetadata(lines: readonly string[], schema: MapSchema): MetadataReading {
  const bySchema = readBySchema(lines, schema);
  if (bySchema !== undefined && (bySchema.isIndented || schema === VERSION_2_SCHEMA))
    return interpret(bySchema.root, schema);

  const parsed = readYaml(lines);
  const asYaml =
    'message' in parsed
      ? { document: undefined, problems: [parsed], kernelNumbers: new Map() }
      : interpret(parsed, schema);
  if (bySchema === undefined || asYaml.problems.length === 0) return asYaml;
  return { ...interpret(bySchema.root, schema), indentation: bySchema.indentation };
}

function interpret(root: YamlNode, schema: MapSchema): MetadataReading {
  const problems: Problem[] = [];
  const document = convertNode(root, schema, 'the metadata', problems);
  const kernels = root.kind === 'map' ? root.members.get('amdhsa.kernels') : undefined;
  const entries = (kernels?.kind === 'list' ? kernels.items : []).flatMap((kernel) => {
    const symbol = kernel.kind === 'map' ? kernel.members.get('.symbol') : undefined;
    if (kernel.kind !== 'map' || symbol?.kind !== 'scalar') return [];
    const numbers = [...kernel.members].flatMap(([key, member]) => {
      const value = member.kind === 'scalar' ? convertNode(member, undefined, key, []) : undefined;
      return typeof value === 'number' ? { key, value, position: member.position } : [];
    });
    return [[symbol.text, numbers] as const];
  });
  return { document, problems, kernelNumbers: new Map(entries) };
}
