import { sentMessage } from './messages';
import { announceObject } from '../../actions/s3/notifications';
import { nameInArn } from '../../aws/arn';
import { OptionRules, wholeNumberIn } from '../../common/option-rules';
import { Route } from '../../topology';
import { BucketHandle, PutObjectOptions } from '../api/handles';
import { Reference } from '../api/inputs';
import { SentMessage } from '../api/messages';
import { Session } from '../emulation/session';
import { isWithinScope, noSuchPart } from '../inputs/lookup';
import { checkOptions } from '../inputs/options';
import { isConstruct } from '../inputs/source';

const PUT_OPTIONS: OptionRules<PutObjectOptions> = { size: wholeNumberIn(0) };

export class TestBucket implements BucketHandle {
  public readonly name: string;
  public readonly arn: string;
  readonly #session: Session;

  constructor(session: Session, reference: Reference) {
    const routes = session.topology.all('route').filter(({ via }) => via === 'bucket');
    const route = routes.find((each) =>
      isConstruct(reference) ? isWithinScope(each, reference) : namesOf(each).includes(reference),
    );
    if (!route) throw noSuchPart('notifying bucket', reference, [...new Set(routes.map(bucketLabelOf))]);
    this.arn = route.producerArn;
    this.name = nameInArn(this.arn);
    this.#session = session;
  }

  public put(key: string, options: PutObjectOptions = {}): SentMessage {
    checkOptions('put', options, PUT_OPTIONS);
    const { size = 0 } = options;
    const change = { bucketArn: this.arn, key, size, eventName: 'ObjectCreated:Put' } as const;
    return sentMessage(this.#session, announceObject(this.#session.emulator, change));
  }
}

/** A route's label is its bucket's, followed by CDK's custom resource, if any, and the notification. */
function bucketLabelOf({ label }: Route): string {
  return label.replace(/(\/Notifications)?\/[^/]*$/, '');
}

function namesOf(route: Route): string[] {
  return [bucketLabelOf(route), route.producerArn, nameInArn(route.producerArn)];
}
