import { HOSTILE, hostileTemplate, SHOP } from './fixtures';
import { monthlyBill } from '../../src/cost';
import { diff } from '../../src/diff';
import { runDrills } from '../../src/drills';
import { costJson, costMarkdown, costText } from '../../src/report/cost';
import { diffJson, diffMarkdown, diffText } from '../../src/report/diff';
import { drillHtml } from '../../src/report/drills/html';
import { drillMarkdown } from '../../src/report/drills/markdown';
import { DrillReport } from '../../src/report/drills/report';
import { topologyFrom } from '../support/topology';

describe('names stay text', () => {
  const topology = topologyFrom(hostileTemplate());
  const bill = monthlyBill(topology, { messages: 1000 });
  const change = diff(topology, topologyFrom(hostileTemplate({ QueueName: 'orders', VisibilityTimeout: 1 })));
  const results = runDrills(topology, { charts: true });

  test.each([
    ['cost', costText(bill)],
    ['diff', diffText(change, false)],
  ])('in the text of %s', (_, text) => {
    expect(text).toContain('@team\\n\\u001b[31m');
    expect(text).not.toContain('\u001b');
  });

  test.each([
    ['cost', costMarkdown(bill)],
    ['diff', diffMarkdown(change)],
    ['drill', drillMarkdown(new DrillReport(topology, results))],
  ])('in the Markdown of %s', (_, markdown) => {
    expect(markdown).toContain('\\<img src=x');
    expect(markdown).not.toMatch(/(?<!\\)(<img|<\/script|<!--|\[b\]|`a`|\| \\`a)|@team|\u001b/);
  });

  test('in JSON', () => {
    expect(JSON.parse(diffJson(change)).changes[0].message).toContain(HOSTILE);
    expect(JSON.parse(costJson(bill)).charges).toContainEqual(
      expect.objectContaining({ item: `invocations from Orders${HOSTILE}` }),
    );
  });

  test('in the page', () => {
    const page = drillHtml(new DrillReport(topology, results));
    expect(page).not.toMatch(/<img|<!--/);
    expect(page.match(/<\/script>/g)).toHaveLength(2);
  });
});

describe("the drills' pull request comment", () => {
  const topology = topologyFrom(SHOP);

  test('puts the failing queue first, and tells the story with its seed', () => {
    const markdown = drillMarkdown(new DrillReport(topology, runDrills(topology, { drills: ['poison'], seed: 7 })));
    const [heading, table] = markdown.split('\n\n');
    expect(heading).toBe('## Queue drills: 1 failed, 1 passed, 0 skipped');
    expect(table).toMatch(/^\| Queue \| poison \|\n.*\n\| Refunds \| ❌ .*\n\| Orders \| ✅ /);
    expect(markdown).toMatch(/\*\*❌ Refunds fails `poison`\.\*\*.*--seed 7/s);
  });

  test("fits GitHub's limit however many drills fail", () => {
    const [failure] = runDrills(topology, { drills: ['poison'] }).filter(({ verdict }) => verdict === 'fail');
    const markdown = drillMarkdown(
      new DrillReport(
        topology,
        Array.from({ length: 2000 }, () => ({ ...failure, queue: { ...failure.queue } })),
      ),
    );
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown).toMatch(/… and [\d,]+ more/);
  });
});

test("the page carries dagre's licence, and a policy that allows no request", () => {
  const page = drillHtml(new DrillReport(topologyFrom(SHOP), []));
  expect(page).toMatch(/Includes @dagrejs\/dagre.*Permission is hereby granted/s);
  expect(page).toContain("content=\"default-src 'none';");
});
