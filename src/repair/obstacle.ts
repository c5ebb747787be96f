import { Change } from '../diff';
import { Finding } from '../rules';

export type Builder = 'cdk' | 'sam' | 'serverless' | 'aws-cli';

/** Why a finding is left as it is. `report/obstacle-wording.ts` puts it into words. */
export type Obstacle = { readonly kind: PlainObstacle } | DetailedObstacle;

type PlainObstacle =
  | 'needs-decision'
  | 'needs-handler-change'
  | 'needs-replacement'
  | 'switched-off'
  | 'runs-alone'
  | 'no-alert-target'
  | 'no-alert-address'
  | 'no-policy'
  | 'not-writable'
  | 'not-utf8'
  | 'unusual-layout'
  | 'not-cured';

type DetailedObstacle = Readonly<
  | { kind: 'build-output'; builder: Builder }
  /** A parameter, a function or a string stands where a plain value, map or list is needed. */
  | { kind: 'not-plain'; property: string }
  | { kind: 'shared-anchor'; property: string }
  /** A transform makes the part, or it is a piece of a resource that lacks the setting. */
  | { kind: 'not-written'; label: string }
  /** The template has no way to refer to it. */
  | { kind: 'out-of-reach'; label: string }
  | { kind: 'alerts-in-other-region'; region: string }
  | { kind: 'over-limit'; limit: 'resources' | 'bytes' }
  /** `because` says why that finding could not be repaired in turn. */
  | { kind: 'new-finding'; finding: Finding; because?: Obstacle }
  | { kind: 'unsafe-change'; change: Change }
>;

/** Ends one repair, whose edits are then undone. */
export class Blocked extends Error {
  public readonly obstacle: Obstacle;

  constructor(obstacle: PlainObstacle | Obstacle) {
    super();
    this.obstacle = typeof obstacle === 'string' ? { kind: obstacle } : obstacle;
  }
}
