import { boundsOnMetric } from '../../aws/cloudwatch/metric-bounds';
import { compileMetricMath, isPointwise, MathInput, Series } from '../../aws/cloudwatch/metric-math';
import { isKnown, Unknown, Value } from '../../aws/unknown';
import { MetricAlarm } from '../../topology';

type Signal = Exclude<MetricAlarm['signal'], Unknown>;

/** What an alarm computes from its metrics. */
export interface CompiledSignal {
  readonly math: (input: MathInput) => Series;
  /** Each point follows from its own period alone. */
  readonly isPointwise: boolean;
  /** It is one metric as it stands, with no math. */
  readonly isPlain: boolean;
  /** The `bounds` of each metric, in the signal's order. */
  readonly bounds: readonly (readonly number[] | undefined)[];
}

const compiledSignals = new WeakMap<Signal, Value<CompiledSignal>>();

/** A signal is compiled once, since each run of a drill installs the same alarms in an emulator of its own. */
export function compileSignal(signal: Signal): Value<CompiledSignal> {
  const compiled = compiledSignals.get(signal) ?? compile(signal);
  compiledSignals.set(signal, compiled);
  return compiled;
}

function compile({ metrics, expressions, watched }: Signal): Value<CompiledSignal> {
  const metricIds = metrics.map(({ id }) => id);
  const math = compileMetricMath(watched, metricIds, expressions);
  if (!isKnown(math)) return math;
  const texts = expressions.map(({ expression }) => expression);
  // An alarm that watches a rising metric directly changes state at most once, so bisection needs no bounds.
  const bounds = metricIds.map((id) => (id === watched ? [] : boundsOnMetric(id, texts)));
  const isPlain = metricIds.length === 1 && metricIds[0] === watched;
  return { math, bounds, isPlain, isPointwise: isPointwise(math, metricIds) };
}
