/** How `dlq` learns from `serve` what it calls its queues. A POST of this path gives `ServedLabels`. */
export const LABELS_PATH = '/_labels';

export interface ServedLabels {
  readonly queues: readonly { readonly label: string; readonly arn: string }[];
}
