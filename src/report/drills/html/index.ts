import { DrillData, PageData } from './data';
import { pageData } from './page-data';
import { Secret } from '../../../common/secret';
import { htmlText, pageDocument } from '../../../pages/document';
import { FACTS_TITLE } from '../../../topology/facts';
import { maskFor } from '../../../topology/secrets';
import { DrillReport } from '../report';

/** These hold one of a few fixed words, by which the page's script decides. */
const KEYS_OF_CODES = ['verdict', 'severity', 'kind'];

/** One page that needs nothing else, and makes no request. */
export function drillHtml(report: DrillReport): string {
  const data = withoutSecrets(pageData(report), report.topology.givenSecrets);
  const title = ['Queue drills', ...data.stacks.slice(0, 3)].join(' · ');
  return pageDocument({ title, asset: 'report', data, withoutScript: withoutScript(data) });
}

/** The diagram and the search hold physical names and ARNs, too. */
function withoutSecrets(data: PageData, secrets: readonly Secret[]): PageData {
  if (secrets.length === 0) return data;
  const mask = maskFor(secrets, true);
  const masked = (key: string, value: unknown): unknown =>
    typeof value === 'string' && !KEYS_OF_CODES.includes(key) ? mask(value) : value;
  return JSON.parse(JSON.stringify(data, masked));
}

/** For a viewer of build artifacts that blocks scripts. */
function withoutScript(data: PageData): string {
  const failures = data.queues.flatMap(({ label, drills }) =>
    drills
      .filter(({ impact }) => impact !== undefined)
      .map(
        (drill) => `<li><b>${htmlText(label)} fails ${drill.name}.</b> ${htmlText(describeFailure(drill, data))}</li>`,
      ),
  );
  return (
    `<h1>Queue drills: ${failures.length} failed</h1>` +
    '<p>The diagram, findings and charts need JavaScript.</p>' +
    `<ul>${failures.join('')}</ul>` +
    data.takenOnTrust.map((fact) => `<p>${FACTS_TITLE}: ${htmlText(fact)}</p>`).join('')
  );
}

function describeFailure({ impact, verdict, summary, cures }: DrillData, { findings }: PageData): string {
  const fixes = cures
    .map((index) => findings[index])
    .map(({ rule, resource, fix }) => `Cure ${rule} on ${resource}: ${fix}`);
  return [`${impact} (${verdict === 'fail' ? 'error' : verdict}): ${summary}`, ...fixes].join(' ');
}
