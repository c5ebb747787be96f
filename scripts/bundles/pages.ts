/** Builds the script and the style sheet that each page inlines, with the licences of the libraries in them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

const ROOT = join(__dirname, '..', '..');
const DIAGRAM_LIBRARIES = ['@dagrejs/dagre', '@dagrejs/graphlib'];

/** By the name of its assets. Each folder has a `main.ts` and a `page.css`. */
const PAGES = {
  console: { folder: 'src/console/page', libraries: DIAGRAM_LIBRARIES },
  report: { folder: 'src/report/drills/html/page', libraries: DIAGRAM_LIBRARIES },
};

export default function bundlePages(): void {
  for (const [name, { folder, libraries }] of Object.entries(PAGES)) {
    buildSync({
      absWorkingDir: ROOT,
      entryPoints: [`${folder}/main.ts`, `${folder}/page.css`],
      outdir: 'assets',
      entryNames: name,
      bundle: true,
      minify: true,
      target: 'es2023',
      loader: { '.svg': 'dataurl' },
      banner: { js: libraries.map(licenceOf).join('\n') },
    });
  }
}

function licenceOf(library: string): string {
  const licence = readFileSync(join(ROOT, 'node_modules', library, 'LICENSE'), 'utf8').trim();
  return `/*! Includes ${library}.\n\n${licence}\n*/`;
}
