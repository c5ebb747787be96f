import { Draft } from './draft';
import { openTemplate } from './files';
import { Blocked, Obstacle } from './obstacle';
import { TemplateText } from './text/template-text';
import { groupBy } from '../common/group-by';
import { Fields, fieldsOf, textOf } from '../template/values';
import { Topology } from '../topology';

/** The templates on disk. Each is opened once, when a repair first needs it. */
export class Templates {
  private readonly opened = new Map<string, TemplateText | Obstacle>();
  private readonly partsByFile;

  constructor(
    topology: Topology,
    private readonly isDryRun = false,
  ) {
    this.partsByFile = groupBy(topology.parts, ({ source }) => source.file);
  }

  /** Throws `Blocked` for a file that must not be edited. */
  public textOf(file: string): TemplateText {
    if (!this.opened.has(file)) this.opened.set(file, openTemplate(file, this.isDryRun));
    const template = this.opened.get(file)!;
    if (template instanceof TemplateText) return template;
    throw new Blocked(template);
  }

  public newDraft(file: string): Draft {
    const { body, outline } = this.textOf(file);
    const ofParts = (this.partsByFile.get(file) ?? []).map(
      ({ logicalId, source }) => source.secretLogicalId?.reveal() ?? logicalId,
    );
    return new Draft(body, [...ofParts, ...permissionsOfSamEvents(body)], (path) => outline.isShared(path));
  }
}

/** The drafts of one attempt. */
export class Drafts {
  public readonly byFile = new Map<string, Draft>();
  /** The drafts that the current repair has touched, with their versions before it. */
  private versions = new Map<Draft, number>();

  constructor(private readonly templates: Templates) {}

  public of(file: string): Draft {
    if (!this.byFile.has(file)) this.byFile.set(file, this.templates.newDraft(file));
    const draft = this.byFile.get(file)!;
    if (!this.versions.has(draft)) this.versions.set(draft, draft.version);
    return draft;
  }

  public get edited(): [file: string, draft: Draft][] {
    return [...this.byFile].filter(([, draft]) => draft.version > 0);
  }

  /** Makes all of the edits, or none of them and says why. */
  public tryEdits(edit: () => void): Obstacle | undefined {
    this.versions = new Map();
    try {
      edit();
      return undefined;
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
      for (const [draft, version] of this.versions) draft.revertTo(version);
      return error.obstacle;
    }
  }
}

/** SAM makes a permission for each event that it does not poll. They are no parts, but count as resources. */
function permissionsOfSamEvents({ Resources }: Fields): string[] {
  return Object.entries(fieldsOf(Resources)).flatMap(([id, resource]) =>
    Object.entries(fieldsOf(fieldsOf(fieldsOf(resource).Properties).Events))
      .filter(([, event]) => textOf(fieldsOf(event).Type) !== 'SQS')
      .map(([name]) => `${id}${name}Permission`),
  );
}
