/** Makes a set of repairs in memory, and those that they call for in turn. */
import { Drafts, Templates } from './drafts';
import { applyFix } from './edits/apply';
import { hasPart, Site } from './edits/site';
import { failingIn, RepairJob } from './job';
import { Blocked, Obstacle } from './obstacle';
import { stageOf, whyNotMade } from './scope';
import { knownOr } from '../aws/unknown';
import { groupBy } from '../common/group-by';
import { isGrant } from '../fixes';
import { Finding } from '../rules';
import { Topology } from '../topology';
import { resolveObjectives } from '../topology/objectives';

/** A finding gets a second try, since one grant or value may only show the need for the next. */
const MOST_TRIES = 2;
/** Repairs that keep calling for more are given up, and then fail their proof. */
const MOST_ROUNDS = 12;

/** The sites in which a finding's repair is tried, in order. */
type SitesFor = (finding: Finding) => readonly Site[];

export interface Attempt {
  readonly drafts: Drafts;
  /** The findings whose repairs were made, by fingerprint, as they were at the time. */
  readonly repaired: ReadonlyMap<string, Finding>;
  /** By fingerprint. */
  readonly blocked: ReadonlyMap<string, Obstacle>;
}

/** @param failedBefore The findings that fail the templates on disk. */
export function attemptRepairs(
  chosen: readonly Finding[],
  failedBefore: readonly Finding[],
  job: RepairJob,
  templates: Templates,
): Attempt {
  const drafts = new Drafts(templates);
  const repaired = new Map<string, Finding>();
  const blocked = new Map<string, Obstacle>();
  const tries = new Map<string, number>();
  const wanted = new Set(chosen.map(({ fingerprint }) => fingerprint));
  const old = new Set(failedBefore.map(({ fingerprint }) => fingerprint));
  const isPending = ({ fingerprint }: Finding): boolean =>
    (wanted.has(fingerprint) || !old.has(fingerprint)) && (tries.get(fingerprint) ?? 0) < MOST_TRIES;

  const repair = (sitesFor: SitesFor, finding: Finding): boolean => {
    const { fingerprint } = finding;
    let obstacle: Obstacle | undefined;
    for (const site of sitesFor(finding)) {
      obstacle = drafts.tryEdits(() => applyAll(site, finding));
      if (!obstacle) break;
    }
    if (obstacle) {
      blocked.set(fingerprint, obstacle);
      return false;
    }
    blocked.delete(fingerprint);
    tries.set(fingerprint, (tries.get(fingerprint) ?? 0) + 1);
    if (!repaired.has(fingerprint)) repaired.set(fingerprint, finding);
    return true;
  };

  let { topology } = job;
  let failing = failedBefore;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const sitesFor = sitesOf(topology, job, drafts);
    const stages = [...groupBy(failing.filter(isPending), stageOf)].sort(([a], [b]) => a - b);
    // A round ends with the first stage that changes something, since the later ones must see that change.
    const hasChanged = stages.some(([, findings]) => findings.filter((each) => repair(sitesFor, each)).length > 0);
    if (!hasChanged) break;
    const documents = drafts.edited.map(([file, draft]) => ({ file, body: draft.snapshot(), line: () => undefined }));
    topology = job.topologyWith(new Map(documents.map((document) => [document.file, document])));
    failing = failingIn(topology, job);
  }
  return { drafts, repaired, blocked };
}

function applyAll(site: Site, finding: Finding): void {
  // That a file is build output matters more than anything about one of its findings.
  site.draftOf(finding.part.source.file);
  for (const fix of finding.repairs) {
    const obstacle = whyNotMade(fix);
    if (obstacle) throw new Blocked(obstacle);
    applyFix(site, fix, finding);
  }
}

/**
 * Where a parameter chooses the environment, what is added suits production, for every part that production has.
 * A grant names resources by their ARNs, which may hold the environment's name, so it may fit only the default one.
 */
function sitesOf(byDefault: Topology, { checkOptions, alertsTo }: RepairJob, drafts: Drafts): SitesFor {
  const { objectives = {}, severities } = checkOptions;
  const siteOf = (topology: Topology): Site => ({
    topology,
    objectivesOf: resolveObjectives(objectives, topology),
    severities,
    alertsTo,
    draftOf: (file) => drafts.of(file),
  });
  const usual = siteOf(byDefault);
  const production = knownOr(byDefault.production()?.topology, undefined);
  const live = production && siteOf(production);
  return ({ part, repairs }) => {
    if (!live || !hasPart(live.topology, part)) return [usual];
    return repairs.some(isGrant) && hasPart(byDefault, part) ? [live, usual] : [live];
  };
}
