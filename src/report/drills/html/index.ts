import { DrillData, PageData } from './data';
import { pageData } from './page-data';
import { htmlText, pageDocument } from '../../../pages/document';
import { FACTS_TITLE } from '../../../topology/facts';
import { DrillReport } from '../report';

/** One page that needs nothing else, and makes no request. */
export function drillHtml(report: DrillReport): string {
  const data = pageData(report);
  const title = ['Queue drills', ...data.stacks.slice(0, 3)].join(' · ');
  return pageDocument({ title, asset: 'report', data, withoutScript: withoutScript(data) });
}

/** For a viewer of build artifacts that blocks scripts. */
function withoutScript({ queues, takenOnTrust }: PageData): string {
  const failures = queues.flatMap(({ label, drills }) => {
    const failed = drills.filter(({ grade }) => grade !== undefined);
    return failed.map(
      (drill) => `<li><b>${htmlText(label)} fails ${drill.name}.</b> ${htmlText(describeFailure(drill))}</li>`,
    );
  });
  return (
    `<h1>Queue drills: ${failures.length} failed</h1>` +
    '<p>The diagram, findings and charts need JavaScript.</p>' +
    `<ul>${failures.join('')}</ul>` +
    takenOnTrust.map((fact) => `<p>${FACTS_TITLE}: ${htmlText(fact)}</p>`).join('')
  );
}

function describeFailure({ grade, summary, cures }: DrillData): string {
  return [`${grade}: ${summary}`, ...cures.map(([name, fix]) => `Cure ${name}: ${fix}`)].join(' ');
}
