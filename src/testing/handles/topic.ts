import { sentMessage } from './messages';
import { explainRejection } from './rejections';
import { bodyOf, messageAttributesOf } from '../../aws/plain-message';
import { validateSnsMessage } from '../../aws/sns/message';
import { ANY_VALUE, OptionRules } from '../../common/option-rules';
import { Topic } from '../../topology';
import { PublishOptions, TopicHandle } from '../api/handles';
import { SentMessage } from '../api/messages';
import { Session } from '../emulation/session';
import { checkOptions, MESSAGE_OPTIONS } from '../inputs/options';

const PUBLISH_OPTIONS: OptionRules<PublishOptions> = { ...MESSAGE_OPTIONS, subject: ANY_VALUE };

export class TestTopic implements TopicHandle {
  public readonly label: string;
  public readonly arn: string;
  readonly #session: Session;
  readonly #published: string[] = [];
  #eventsRead = 0;

  constructor(session: Session, part: Topic) {
    ({ label: this.label, arn: this.arn } = part);
    this.#session = session;
  }

  public get published(): string[] {
    const { events } = this.#session;
    // It goes on from where it last stopped, since `advanceUntil` asks after every step.
    for (const event of events.slice(this.#eventsRead)) {
      if (event.type === 'published' && event.topicArn === this.arn) this.#published.push(event.content.body);
    }
    this.#eventsRead = events.length;
    return [...this.#published];
  }

  public publish(body: unknown, options: PublishOptions = {}): SentMessage {
    checkOptions('publish', options, PUBLISH_OPTIONS);
    const topic = this.#session.emulator.topics.get(this.arn)!;
    const publication = { ...options, body: bodyOf(body), attributes: messageAttributesOf(options) };
    try {
      validateSnsMessage(publication, { ...topic.settings, fifo: topic.fifo });
    } catch (error) {
      throw explainRejection(error, this.label);
    }
    return sentMessage(this.#session, topic.publish(publication));
  }
}
