/** The blocks of YAML that describe kernels to the runtime. */
import { palRegisterDocument } from '../../../object/metadata';
import type { StatedValue } from '../../assembly';
import { statedValue } from '../../builder/kernels';
import type { Place } from '../../builder/place';
import type { Position } from '../metadata/node';
import { MetadataCache, type MetadataReading } from '../metadata/read';
import { HSA_SCHEMA, type MapSchema, PAL_SCHEMA, VERSION_2_SCHEMA } from '../metadata/schema';
import type { Block, Directive, Directives, Pass } from '../pass';

const yamlBlock =
  (closer: string, schema: MapSchema): Directive =>
  (pass) =>
    addMetadata(pass, pass.takeBlock([closer]), schema);

export const METADATA_DIRECTIVES: Directives = {
  '.amdgpu_metadata': yamlBlock('.end_amdgpu_metadata', HSA_SCHEMA),
  '.amd_amdgpu_hsa_metadata': yamlBlock('.end_amd_amdgpu_hsa_metadata', VERSION_2_SCHEMA),
  '.amdgpu_code_object_metadata': yamlBlock('.end_amdgpu_code_object_metadata', VERSION_2_SCHEMA),
  '.amdgpu_pal_metadata': yamlBlock('.end_amdgpu_pal_metadata', PAL_SCHEMA),
  '.amd_amdgpu_pal_metadata': (pass, scanner) => {
    const pairs: number[] = [];
    scanner.eachItem(() => pairs.push(Number(pass.constant(scanner))));
    pass.builder.abi = 'pal';
    pass.builder.metadata.push({ document: palRegisterDocument(pairs), fields: new Map() });
  },
};

function addMetadata(pass: Pass, block: Block, schema: MapSchema): void {
  const { builder } = pass;
  if (schema === PAL_SCHEMA) builder.abi = 'pal';
  if (schema === VERSION_2_SCHEMA) builder.version = 2;
  const reading = pass.job.cache.part(MetadataCache).read(block.statements, schema);
  const directive = pass.place();
  const placeOf = ({ line, column, endColumn }: Position): Place => {
    const written = block.written[line];
    if (written === undefined) return directive;
    const columns =
      written === block.statements[line]
        ? { column, endColumn }
        : { column: written.start, endColumn: written.text.length };
    return { file: block.file, line: block.firstLine + line, ...columns, call: directive.call };
  };

  for (const { position, message } of reading.problems)
    builder.reporter.report(placeOf(position), 'syntax/metadata', message);
  if (reading.indentation !== undefined) hintAtIndentation(pass, block, reading.indentation);
  if (reading.document === undefined) return;
  const fields = new Map<string, Map<string, StatedValue>>();
  for (const [symbol, numbers] of reading.kernelNumbers) {
    fields.set(
      symbol,
      new Map(numbers.map(({ key, value, position }) => [key, statedValue(value, placeOf(position))])),
    );
  }
  builder.metadata.push({ document: reading.document, fields });
}

function hintAtIndentation(pass: Pass, block: Block, indentation: NonNullable<MetadataReading['indentation']>): void {
  const edits = [...indentation].flatMap(([line, wanted]) => {
    const present = block.statements[line]?.text.search(/\S/) ?? wanted;
    const range = { file: block.file, line: block.firstLine + line, column: 0, endColumn: present };
    return present === wanted ? [] : { range, text: ' '.repeat(wanted) };
  });
  pass.builder.reporter.report(
    pass.place(),
    'syntax/metadata-indentation',
    "the metadata's indentation is lost, so it was read by its known keys; LLVM would refuse it",
    { severity: 'hint', fix: { title: 'Indent the metadata', edits } },
  );
}
