import { createColors } from 'picocolors';
import { figureLine, storyLines, WIDTH } from './details';
import { Detail, detailFor, entriesOf, DrillEntry, kindOf } from './entries';
import { countResults, DrillReport, drillsIn, groupByQueue, nameCure } from './report';
import { verdictTable, withMark } from './verdict-table';
import { groupBy, runsOf } from '../../common/group-by';
import { formatCount, plural, printable } from '../../common/text';
import { DrillResult, outcomeOf } from '../../drills';
import { Finding } from '../../rules';
import { factsBlock } from '../facts';
import { fixWithLine } from '../findings/location';
import { Colours, textDocument, wrapAfter, wrapText } from '../formats/text';
import { IMPACT_TITLES } from '../impact-titles';

const INDENT = ' '.repeat(4);
/** Once a summary's entries have taken this many lines, the rest get only their headings. */
const LINES_FOR_ENTRIES = 110;
/** The most items of a list that a summary names. */
const MOST_LISTED = 4;
const MOST_CURES = 20;

export interface DrillTextOptions {
  readonly coloured?: boolean;
  /** Describe every drill, with its figures and story. */
  readonly verbose?: boolean;
}

/** A table with a row for each queue, and then what happened to the messages, the most harmful first. */
export function drillText(report: DrillReport, options: DrillTextOptions = {}): string {
  const { results } = report;
  const colours = createColors(options.coloured ?? false);
  const queues = groupByQueue(results).size;
  const detail = detailFor(queues, options.verbose ?? false);
  const entries = entriesOf(results, detail);
  const writer = new EntryWriter(report, detail, colours);
  const sections = runsOf(entries, ([first]) => titleOf(first)).map(([title, own]) =>
    [colours.bold(title), ...own.flatMap((entry) => writer.linesOf(entry))].join('\n'),
  );

  const omitted = report.notDrilled.map(({ part, reason }) => `${part.label}: ${reason}.`);
  const assumptions = new Set(entries.flatMap(([first]) => first.assumptions));
  const most = detail === 'summary' ? MOST_LISTED : Infinity;
  return textDocument([
    results.length > 0 ? verdictTable(results, colours) : 'These templates have no work queue to drill.',
    ...sections,
    detail === 'summary' ? list('Cures', exampleCures(report), MOST_CURES, colours) : '',
    list('Not drilled', omitted, most, colours),
    list('Assumed', [...assumptions], most, colours),
    factsBlock(report.facts),
    results.length > 0 ? totals(results, queues, detail) : '',
  ]);
}

function titleOf({ verdict, impact }: DrillResult): string {
  if (impact) return IMPACT_TITLES[impact];
  return verdict === 'skipped' ? 'Skipped' : 'Passed';
}

/** Writes the entries in order, and remembers what it has told so as not to repeat it. */
class EntryWriter {
  private readonly kindsWithStory = new Set<string>();
  private readonly curesTold = new Set<Finding>();
  private linesWritten = 0;

  constructor(
    private readonly report: DrillReport,
    private readonly detail: Detail,
    private readonly colours: Colours,
  ) {}

  public linesOf(entry: DrillEntry): string[] {
    const hasRoom = this.detail !== 'summary' || this.linesWritten < LINES_FOR_ENTRIES;
    const lines = [this.heading(entry), ...(hasRoom ? this.body(entry) : [])];
    this.linesWritten += lines.length;
    return lines;
  }

  /** As in "✗ Orders: poison (error)". */
  private heading(entry: DrillEntry): string {
    const [first] = entry;
    const others = groupByQueue(entry).size - 1;
    const queues = printable(first.queue.label) + (others > 0 ? ` and ${formatCount(others)} more` : '');
    const severity = first.severity ? ` (${first.severity})` : '';
    return `  ${withMark(outcomeOf(first), `${queues}: ${drillsIn(entry).join(', ')}${severity}`, this.colours)}`;
  }

  private body(entry: DrillEntry): string[] {
    const [first] = entry;
    const figures = this.detail === 'verbose' ? first.figures.map(figureLine) : [];
    return [
      ...wrapText(first.summary, WIDTH - INDENT.length).map((line) => INDENT + line),
      ...[...figures, ...this.story(entry)].map((line) => `${INDENT}  ${this.colours.dim(line)}`),
      ...this.cures(entry),
    ];
  }

  /** One story is enough for each kind of entry, since the others would read the same. */
  private story(entry: DrillEntry): string[] {
    const kind = kindOf(entry);
    if (this.detail === 'summary' || (this.detail === 'usual' && this.kindsWithStory.has(kind))) return [];
    this.kindsWithStory.add(kind);
    return storyLines(entry[0]);
  }

  /** Each cure is spelt out once. A summary only counts them here, and spells them out in a section of their own. */
  private cures(entry: DrillEntry): string[] {
    const cures = curesOfAll(entry, this.report);
    if (this.detail === 'summary') {
      const counts = [...groupBy(cures, ({ rule }) => rule)].map(([rule, { length }]) => `${rule} (${length})`);
      return counts.length > 0 ? wrapAfter(`${INDENT}Cure `, counts.join(', '), WIDTH) : [];
    }
    return cures.flatMap((cure) => {
      const wasTold = this.curesTold.has(cure);
      this.curesTold.add(cure);
      return wrapAfter(
        `${INDENT}Cure `,
        nameCure(cure) + (wasTold ? ', as above.' : `: ${fixWithLine(cure.fix, cure.part)}`),
        WIDTH,
      );
    });
  }
}

function curesOfAll(results: readonly DrillResult[], report: DrillReport): Finding[] {
  return [...new Set(results.flatMap((result) => report.curesOf(result)))];
}

/** One example of each rule, in the order of the failures that they cure. */
function exampleCures(report: DrillReport): string[] {
  const byRule = groupBy(curesOfAll(report.results, report), ({ rule }) => rule);
  return [...byRule].map(([rule, [{ part, fix }]]) => `${rule}, as on ${part.label}: ${fix}`);
}

function list(title: string, items: readonly string[], most: number, colours: Colours): string {
  if (items.length === 0) return '';
  const shown = items.length > most ? [...items.slice(0, most), `and ${formatCount(items.length - most)} more`] : items;
  return [colours.bold(title), ...shown.flatMap((item) => wrapAfter('  - ', item, WIDTH))].join('\n');
}

function totals(results: readonly DrillResult[], queues: number, detail: Detail): string {
  const { pass, fail, skipped, error, warning } = countResults(results);
  const severities = fail > 0 ? ` (✗ ${plural(error, 'error')}, ! ${plural(warning, 'warning')})` : '';
  const counts = `${fail} failed${severities}, ${pass} passed, ${skipped} skipped`;
  const hints: Readonly<Record<Detail, string>> = {
    summary: '\nAdd --queue NAME for one queue, or --verbose for everything.',
    usual: '\nAdd --verbose for every figure and story.',
    verbose: '',
  };
  return `${plural(queues, 'queue')}: ${counts} (--seed ${results[0].seed}).${hints[detail]}`;
}
