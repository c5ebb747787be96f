import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printable } from '../common/text';
import { escapeXml } from '../common/xml';

const ASSETS = join(__dirname, '..', '..', 'assets');

export interface PageContents {
  readonly title: string;
  /** The name, without its ending, of the script and the style sheet in `assets/`. */
  readonly asset: string;
  /** What the script reads with `embeddedData`. */
  readonly data: unknown;
  /** Markup for a viewer that blocks scripts. */
  readonly withoutScript: string;
  /** Whether the script may make requests to the server that the page came from. */
  readonly callsOwnServer?: boolean;
}

/** One page that needs no other file. Its policy lets only its own script and style run. */
export function pageDocument({ title, asset, data, withoutScript, callsOwnServer }: PageContents): string {
  const [script, style] = ['js', 'css'].map((ending) => readFileSync(join(ASSETS, `${asset}.${ending}`), 'utf8'));
  const policy = [
    "default-src 'none'",
    `script-src ${hashSource(script)}`,
    `style-src ${hashSource(style)}`,
    ...(callsOwnServer ? ["connect-src 'self'"] : []),
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${htmlText(title)}</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>${withoutScript}</noscript>
<script type="application/json" id="data">${scriptJson(data)}</script>
<script>${script}</script>
</body>
</html>
`;
}

export function htmlText(text: string): string {
  return escapeXml(printable(text));
}

/** JSON for a `<script>` element. Every `<` is escaped, so that no text can close the element. */
function scriptJson(data: unknown): string {
  return JSON.stringify(data).replaceAll('<', '\\u003c');
}

/** How a content security policy names one inline script or style sheet. */
function hashSource(text: string): string {
  return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
}
