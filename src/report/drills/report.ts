import { groupBy } from '../../common/group-by';
import { CuresOf, matchCures } from '../../cures';
import { DRILL_NAMES, DrillName, DrillResult, DrillVerdict, Outcome, outcomeOf, notDrilled } from '../../drills';
import { check, CheckOptions, CheckResult, Finding, UncheckedPart } from '../../rules';
import { Queue, Topology } from '../../topology';
import { Fact, listFacts } from '../../topology/facts';
import { compareImpacts } from '../../topology/impact';
import { maskFor, withReasonsMasked } from '../../topology/secrets';
import { compareSeverities, isAtLeast, Severity } from '../../topology/severity';

/** What fails a run. */
export interface Strictness {
  /** The least severity that fails. @default error */
  readonly failOn?: Severity | 'never';
  /** A drill that the templates leave unsettled fails too. @default false */
  readonly failOnNotChecked?: boolean;
}

/** What `--queue` and `--drill` chose. Each is undefined when nothing was left out. */
export interface DrillChoice {
  readonly queues?: readonly Queue[];
  readonly drills?: readonly DrillName[];
}

const VERDICTS_WORST_FIRST: readonly DrillVerdict[] = ['fail', 'skipped', 'pass'];

/** What every format of `drill` is made from. The rules run only if a format asks for findings or cures. */
export class DrillReport {
  /** The most harmful first, and otherwise in the order of the templates. */
  public readonly results: readonly DrillResult[];
  private checkResult: CheckResult | undefined;
  private cures: CuresOf | undefined;

  constructor(
    readonly topology: Topology,
    results: readonly DrillResult[],
    private readonly options: Strictness & CheckOptions = {},
    readonly choice: DrillChoice = {},
  ) {
    const mask = maskFor(topology.givenSecrets);
    this.results = results.map((result) => withTextsMasked(result, mask)).sort(compareResults);
  }

  public get checked(): CheckResult {
    return (this.checkResult ??= check(this.topology, this.options));
  }

  /** What no drill could play. */
  public get notDrilled(): UncheckedPart[] {
    return withReasonsMasked(notDrilled(this.topology), this.topology.givenSecrets);
  }

  /** What was taken on trust about the outside. */
  public get facts(): Fact[] {
    return listFacts(this.topology.facts);
  }

  /** A waiver sets a finding aside in `check`, but the drill still fails, so that finding is still its cure. */
  public curesOf(result: DrillResult): readonly Finding[] {
    if (result.verdict !== 'fail') return [];
    const { findings, waived, baselined } = this.checked;
    this.cures ??= matchCures([...findings, ...baselined, ...waived], this.topology);
    return this.cures(result);
  }

  /** Whether the result is bad enough to fail the run. */
  public fails({ severity, isUnsettled }: DrillResult): boolean {
    const { failOn = 'error', failOnNotChecked = false } = this.options;
    const isSevere = severity !== undefined && failOn !== 'never' && isAtLeast(severity, failOn);
    return isSevere || (failOnNotChecked && isUnsettled);
  }
}

function withTextsMasked(result: DrillResult, mask: (text: string) => string): DrillResult {
  return {
    ...result,
    summary: mask(result.summary),
    assumptions: result.assumptions.map(mask),
    story: result.story.map((line) => ({ ...line, text: mask(line.text) })),
  };
}

function compareResults(a: DrillResult, b: DrillResult): number {
  if (a.verdict !== 'fail' || b.verdict !== 'fail') {
    return VERDICTS_WORST_FIRST.indexOf(a.verdict) - VERDICTS_WORST_FIRST.indexOf(b.verdict);
  }
  return compareSeverities(a.severity!, b.severity!) || compareImpacts(a.impact!, b.impact!);
}

export function countResults(results: readonly DrillResult[]): Record<DrillVerdict | Outcome, number> {
  const count = (wanted: Outcome): number => results.filter((result) => outcomeOf(result) === wanted).length;
  const [error, warning] = [count('error'), count('warning')];
  return { pass: count('pass'), fail: error + warning, skipped: count('skipped'), error, warning };
}

/** The drills that ran on any queue. */
export function drillsIn(results: readonly DrillResult[]): DrillName[] {
  return DRILL_NAMES.filter((name) => results.some(({ drill }) => drill === name));
}

/** The queues come in the order of their first results. In a report, that is the most harmful first. */
export function groupByQueue(results: readonly DrillResult[]): Map<Queue, DrillResult[]> {
  return groupBy(results, ({ queue }) => queue);
}

/** As in "no-dlq on Orders". */
export function nameCure({ rule, part }: Finding): string {
  return `${rule} on ${part.label}`;
}
