/** Assembles a self-contained HTML file, whose content security policy blocks all network access. */
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { AUDIT_RULES } from '../../shared/audit-rules.js';
import { FINDING_GUIDANCE } from '../../shared/rows.js';
import { COMPONENT_MEANINGS } from '../../store/index.js';
import { ENOUGH_MUTANTS } from '../explanation/kills.js';
import { printable } from '../output/inert.js';
import { LANGUAGE_NAMES } from '../output/wording.js';
import type { PageHead, PageRepo, Subject } from './data.js';

/** `repos` are the results of {@link packed}. User text is never interpolated into the markup. */
export function htmlDocument(subject: Subject, repos: string[]): string[] {
  const [script, styles] = [builtAsset('page.js'), builtAsset('page.css')];
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${hash('sha256', script, 'base64')}'`,
    `style-src 'sha256-${hash('sha256', styles, 'base64')}'`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const opening = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Test report</title>
<style>${styles}</style>
</head>
<body>
<p class="fallback">This report is drawn by the script inside it. If nothing appears, open the file in a current browser.</p>
`;
  return [opening, packed(headOf(subject)), ...repos, `<script type="module">${script}</script>\n</body>\n</html>\n`];
}

/** Embeds data as gzipped JSON in base64. Control and bidi characters are escaped, as on a terminal. */
export function packed(data: PageHead | PageRepo): string {
  const json = JSON.stringify(data, (_, value) => (typeof value === 'string' ? printable(value) : value));
  return `<script type="application/gzip">${gzipSync(json).toString('base64')}</script>\n`;
}

/** Browsers compute the policy's hashes with LF line endings, and a Windows checkout may have CRLF. */
function builtAsset(name: string): string {
  return readFileSync(new URL(`../../../dist/main/html/${name}`, import.meta.url), 'utf8').replaceAll('\r\n', '\n');
}

function headOf(subject: Subject): PageHead {
  return {
    ...subject,
    version: createRequire(import.meta.url)('../../../package.json').version,
    meanings: COMPONENT_MEANINGS,
    guidance: FINDING_GUIDANCE,
    rules: AUDIT_RULES,
    languageNames: LANGUAGE_NAMES,
    enoughMutants: ENOUGH_MUTANTS,
  };
}
