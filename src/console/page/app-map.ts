import { groupBy } from '../../common/group-by';
import { AppGraph, GraphLine, GraphLineKind, GraphNode } from '../../pages/graph/graph';

/** The app's graph, indexed for the console's questions. */
export class AppMap {
  private readonly nodes: ReadonlyMap<string, GraphNode>;
  private readonly linesOut: ReadonlyMap<string, GraphLine[]>;
  private readonly linesIn: ReadonlyMap<string, GraphLine[]>;
  private readonly alarmHomes: ReadonlyMap<string, GraphNode>;

  constructor(readonly graph: AppGraph) {
    this.nodes = new Map(graph.nodes.map((node) => [node.id, node]));
    this.linesOut = groupBy(graph.lines, ({ from }) => from);
    this.linesIn = groupBy(graph.lines, ({ to }) => to);
    this.alarmHomes = new Map(graph.nodes.flatMap((node) => node.alarms.map(({ arn }) => [arn, node] as const)));
  }

  public node(id: string | undefined): GraphNode | undefined {
    return id === undefined ? undefined : this.nodes.get(id);
  }

  /** A queue or function that the alarm reads. */
  public homeOfAlarm(arn: string): GraphNode | undefined {
    return this.alarmHomes.get(arn);
  }

  public linesInto({ id }: GraphNode): readonly GraphLine[] {
    return this.linesIn.get(id) ?? [];
  }

  /** Where the node's lines lead, or only those of one kind. */
  public targetsOf({ id }: GraphNode, kind?: GraphLineKind): GraphNode[] {
    return this.ends(this.linesOut.get(id), 'to', kind);
  }

  public sourcesOf({ id }: GraphNode, kind?: GraphLineKind): GraphNode[] {
    return this.ends(this.linesIn.get(id), 'from', kind);
  }

  private ends(lines: readonly GraphLine[] = [], end: 'from' | 'to', kind?: GraphLineKind): GraphNode[] {
    const ids = lines.filter((line) => kind === undefined || line.kind === kind).map((line) => line[end]);
    return [...new Set(ids)].map((id) => this.nodes.get(id)!);
  }
}
