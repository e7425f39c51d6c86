/** The launch schema, in the forms that VS Code reads. */
import { toJsonSchema } from '@valibot/to-json-schema';
import { launchSchema } from '../core/launch/schema';

const schema = toJsonSchema(launchSchema);

/** For the manifest. VS Code adds its own keys, and refuses all others. */
export const configurationAttributes = { launch: { required: schema.required, properties: schema.properties } };

/** For stand-alone launch files. */
export const launchFileSchema = { ...schema, allowComments: true, allowTrailingCommas: true };
