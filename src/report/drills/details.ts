/** One result as plain lines. The text report, JUnit and Jest's `problems` share these. */
import { DrillReport, nameCure } from './report';
import { printable, truncated } from '../../common/text';
import { DrillResult, Figure, formatFigure } from '../../drills';
import { formatStory } from '../../emulator/narration';
import { fixWithLine } from '../findings/location';
import { wrapAfter, wrapText } from '../formats/text';
import { IMPACT_TITLES } from '../impact-titles';

export const WIDTH = 100;
const STORY_WIDTH = 90;
/**
 * In characters. Handlers often log their whole event, and the JSON report has all of it. This leaves room for a denied
 * call, with its role and its resource.
 */
const LONGEST_STEP = 400;

/** All that one drill showed. */
export function drillDetails(result: DrillResult, report: DrillReport): string {
  const { severity, impact, summary, story, figures, assumptions, seed } = result;
  const lines = wrapText(impact ? `${IMPACT_TITLES[impact]} (${severity}): ${summary}` : summary, WIDTH);
  lines.push(
    ...report
      .curesOf(result)
      .flatMap((cure) => wrapText(`Cure ${nameCure(cure)}: ${fixWithLine(cure.fix, cure.part)}`, WIDTH)),
  );
  if (story.length > 0) lines.push(`One message, with seed ${seed}:`, ...storyLines(result).map((line) => `  ${line}`));
  lines.push(...figures.map(figureLine));
  lines.push(...assumptions.map((assumption) => `Assumed: ${printable(assumption)}`));
  return lines.join('\n');
}

export function figureLine(figure: Figure): string {
  return `${figure.label}: ${formatFigure(figure)}`;
}

/** Each step starts with its time, and a long one is wrapped beside that. */
export function storyLines({ story }: DrillResult): string[] {
  const times = formatStory(story.map(({ at }) => ({ at: at * 1000, text: '' })));
  return story.flatMap(({ text }, index) => wrapAfter(times[index], truncated(text, LONGEST_STEP), STORY_WIDTH));
}
