/** Copies the launch schema into package.json, the only place where VS Code looks for it. */
import { writeFileSync } from 'node:fs';
import manifest from '../package.json';
import { configurationAttributes } from './launch-schema';

const debuggers = manifest.contributes.debuggers.map((entry) => ({ ...entry, configurationAttributes }));
const updated = { ...manifest, contributes: { ...manifest.contributes, debuggers } };
writeFileSync('package.json', `${JSON.stringify(updated, null, 2)}\n`);
