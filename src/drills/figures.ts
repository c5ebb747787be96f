import { formatDuration } from '../common/duration';
import { formatCount } from '../common/text';

export type Unit = 'seconds' | 'messages' | 'invocations' | 'groups';

interface FigureDefinition {
  readonly label: string;
  readonly unit: Unit;
  /** Which way is safer. Left out for a figure that only describes the run. */
  readonly better?: 'lower' | 'higher';
}

/** Every figure that a drill may give, by the name that it has in reports. */
const FIGURES = {
  sent: { label: 'sent', unit: 'messages' },
  delivered: { label: 'delivered', unit: 'messages' },
  lost: { label: 'lost', unit: 'messages', better: 'lower' },
  healthyLost: { label: 'healthy messages lost', unit: 'messages', better: 'lower' },
  healthyParked: { label: 'healthy messages parked', unit: 'messages', better: 'lower' },
  repeated: { label: 'work done twice', unit: 'messages', better: 'lower' },
  outOfOrder: { label: 'done out of order', unit: 'messages', better: 'lower' },
  pagedAfter: { label: 'pages after', unit: 'seconds', better: 'lower' },
  pagedAgainAfter: { label: 'a second dead letter pages after', unit: 'seconds', better: 'lower' },
  parkedAfter: { label: 'parked after', unit: 'seconds' },
  readableFor: { label: 'stays readable for', unit: 'seconds', better: 'higher' },
  healthyParkedIfThrows: { label: 'healthy messages parked if the handler throws', unit: 'messages' },
  groupBlockedFor: { label: 'its group is blocked for', unit: 'seconds', better: 'lower' },
  followersParked: { label: 'followers parked with it', unit: 'messages', better: 'lower' },
  survivedFor: { label: 'a stopped consumer is survived for', unit: 'seconds', better: 'higher' },
  failingPagedAfter: { label: 'a failing consumer pages after', unit: 'seconds', better: 'lower' },
  failingParkedAfter: { label: 'a failing consumer parks the first message after', unit: 'seconds' },
  failingLostAfter: { label: 'a failing consumer loses the first message after', unit: 'seconds', better: 'higher' },
  rideOutHarmed: { label: 'parked or lost while a dependency fails', unit: 'messages', better: 'lower' },
  lateReadableFor: {
    label: 'a message parked at the end of an outage stays readable for',
    unit: 'seconds',
    better: 'higher',
  },
  longestHeld: { label: 'longest from receive to delete', unit: 'seconds' },
  throttles: { label: 'throttled', unit: 'invocations' },
  fixedGroups: { label: 'message groups', unit: 'groups' },
  peakDepth: { label: 'peak depth', unit: 'messages' },
  peakAge: { label: 'longest wait to be received', unit: 'seconds' },
  drainedAfter: { label: 'drains in', unit: 'seconds' },
} as const satisfies Record<string, FigureDefinition>;

export type FigureName = keyof typeof FIGURES;

export interface Figure extends FigureDefinition {
  readonly name: FigureName;
  /** It is null for a time that never came, such as a page that was never sent. */
  readonly value: number | null;
}

/** The figures of one drill. One that is undefined was not measured, and is left out of the result. */
export type Measurements = Partial<Record<FigureName, number | null>>;

export function figuresOf(measurements: Measurements): Figure[] {
  return (Object.keys(measurements) as FigureName[]).flatMap((name) => {
    const value = measurements[name];
    return value === undefined ? [] : [{ name, ...FIGURES[name], value }];
  });
}

/** The value as people read it: `15 min`, `never`, `1,200`. */
export function formatFigure({ value, unit }: Figure): string {
  if (value === null) return 'never';
  return unit === 'seconds' ? formatDuration(value) : formatCount(value);
}
