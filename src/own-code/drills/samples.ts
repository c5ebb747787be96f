import { defaultBody } from './default-body';
import { readSamplesFile, SERIAL } from './samples-file';
import { SampleMessage } from '../../drills/harness/drilled-queue';
import { Settings } from '../../settings';
import { partsCalled, Queue, Topology } from '../../topology';

/** Makes the nth message that is sent. */
export type Sample = (n: number) => SampleMessage;

/** The messages that a queue's own code is given. */
export interface Samples {
  /** `given` ones must all be processed. Of an `export`, those that are processed count as healthy. */
  readonly origin: 'default' | 'given' | 'export';
  readonly healthy: readonly Sample[];
  /** A body that the user says the handler cannot process. */
  readonly poison?: string;
}

/** What a flag or a test gives for a queue. It wins over the settings. */
export interface GivenSamples {
  readonly file?: string;
  readonly body?: (n: number) => string;
  readonly poison?: string;
}

/** Throws `InputError` for a file that cannot be read. */
export function samplesFor(
  queue: Queue,
  topology: Topology,
  settings: Settings | undefined,
  given: GivenSamples,
): Samples {
  const isForQueue = ({ queue: name }: { queue: string }): boolean =>
    partsCalled(name, topology.all('queue')).includes(queue);
  const written = settings?.samples.filter(isForQueue).at(-1);
  const poison = given.poison ?? written?.poison;
  const { body } = given;
  if (body) return { origin: 'given', healthy: [(n) => ({ body: body(n) })], poison };

  const file = given.file ?? written?.file;
  const inline = given.file === undefined ? (written?.bodies ?? []).map((text) => ({ body: text })) : [];
  const { messages = [], isExport = false } = file === undefined ? {} : readSamplesFile(file);
  if (inline.length + messages.length === 0) {
    return { origin: 'default', healthy: [(n) => ({ body: defaultBody(queue, topology, n) })], poison };
  }
  return { origin: isExport ? 'export' : 'given', healthy: [...inline, ...messages].map(numbered), poison };
}

function numbered(message: SampleMessage): Sample {
  return (n) => ({ ...message, body: message.body.replaceAll(SERIAL, String(n)) });
}
