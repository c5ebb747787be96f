import { Diagram } from '../../../../pages/browser/diagram/diagram';
import { Child } from '../../../../pages/browser/dom';

/** What fills the page. Its diagram can be laid out only once it is in the document. */
export interface View {
  readonly content: Child;
  readonly diagram: Diagram;
}
