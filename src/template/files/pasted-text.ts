/** What a copy from a web page or a chat leaves behind. A parser's own reason does not name it. */

/** @param lastLine Where the parser stopped, which is often later than the cause. */
export function adviceOnPasting(lines: readonly string[], lastLine: number): string | undefined {
  const lineWith = (pattern: RegExp): number => lines.slice(0, lastLine).findIndex((each) => pattern.test(each)) + 1;
  const fence = lineWith(/^```/);
  if (fence > 0) return `Remove the Markdown fence on line ${fence}, and the one that closes it.`;
  const comment = lineWith(/^\s*\/[/*]/);
  if (comment > 0) return `Remove the comment on line ${comment}: JSON has none, and YAML's start with #.`;
  const oddSpace = lineWith(/(^ *|^[^#]*:)\u00a0/);
  return oddSpace > 0 ? `Line ${oddSpace} has a no-break space (U+00A0). Replace it with a plain one.` : undefined;
}
