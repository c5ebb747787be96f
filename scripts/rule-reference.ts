/** Writes docs/reference/rules.md from the rules. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ruleReference } from '../src/report/findings/rule-pages';

writeFileSync(join(__dirname, '../docs/reference/rules.md'), ruleReference());
