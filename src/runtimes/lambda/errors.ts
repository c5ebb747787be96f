import { ReportedError } from '../bootstrap/messages';

/** An error of a function in another process. Its name is Lambda's `errorType`, and its stack is the function's. */
export class FunctionError extends Error {
  constructor({ errorType, errorMessage, stackTrace }: ReportedError) {
    super(String(errorMessage ?? ''));
    this.name = String(errorType ?? 'Error');
    const heading = `${this.name}: ${this.message}`;
    const trace = [stackTrace ?? []].flat().map(frameText).join('\n');
    // Only Node's trace starts with the error itself.
    this.stack = trace.startsWith(heading) ? trace : `${heading}\n${trace}`.trimEnd();
  }
}

/** Go's runtime gives each frame as an object. */
function frameText(frame: unknown): string {
  if (typeof frame !== 'object' || frame === null) return String(frame);
  const { label, path, line } = frame as Record<string, unknown>;
  return `    at ${label} (${path}:${line})`;
}
