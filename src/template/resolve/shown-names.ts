import { basename } from 'node:path';
import { Declaration } from './declaration';
import { isUrlEndpoint, schemeAndHost } from '../../aws/sns/endpoint-url';
import { fieldsOf, textOf } from '../values';

/** CDK ends a logical ID with this many characters of a hash of the construct's path. */
const HASH_LENGTH = 8;

/**
 * Rewrites the names in one stack so that they can be shown. CDK's `UrlSubscription` takes its whole URL as its
 * construct ID. That puts the URL's secret into the construct path and logical ID of the subscription, and of every
 * construct under it.
 */
export class ShownNames {
  /** @param declarations May still be filling, so it is read anew for each name that could hold a URL. */
  constructor(
    private readonly declarations: ReadonlyMap<string, Declaration>,
    private readonly ofParentStack?: ShownNames,
  ) {}

  /** Takes a construct path, or the name of a nested stack. A step of it may be made from another's logical ID. */
  public path(path: string): string {
    if (!path.includes('http')) return path;
    const withIdsCut = this.subscribedUrls().reduce(
      (text, url) => text.replaceAll(asConstructId(url), () => asConstructId(schemeAndHost(url))),
      path,
    );
    return withIdsCut.replace(/[A-Za-z0-9]+/g, (word) => this.logicalId(word));
  }

  /** Takes the file of a nested stack, whose name CDK makes as it does a logical ID. */
  public file(file: string): string {
    const name = basename(file);
    return file.slice(0, -name.length) + this.path(name);
  }

  /** The hash stays, so two subscriptions to one host keep different IDs. */
  public logicalId(id: string): string {
    if (!id.includes('http')) return id;
    const name = id.slice(0, -HASH_LENGTH);
    return this.subscribedUrls().reduce(withUrlCut, name) + id.slice(name.length);
  }

  /** The longest comes first, since one URL may begin with another. */
  private subscribedUrls(): string[] {
    const own = [...this.declarations.values()].flatMap(subscribedUrl);
    return [...own, ...(this.ofParentStack?.subscribedUrls() ?? [])].sort((a, b) => b.length - a.length);
  }
}

function subscribedUrl({ type, body }: Declaration): string[] {
  if (type !== 'AWS::SNS::Subscription') return [];
  const { Protocol, Endpoint } = fieldsOf(body.Properties);
  return typeof Endpoint === 'string' && Endpoint && isUrlEndpoint(textOf(Protocol), Endpoint) ? [Endpoint] : [];
}

/** `name` is a logical ID without its hash. It holds only the letters and digits of the URL. */
function withUrlCut(name: string, url: string): string {
  const wholeUrl = lettersAndDigits(url);
  const shownUrl = lettersAndDigits(schemeAndHost(url));
  const cut = name.replaceAll(wholeUrl, shownUrl);
  // CDK cuts a long name short, so the name may end with only the start of the URL.
  for (const { index } of cut.matchAll(/http/g)) {
    const ending = cut.slice(index);
    if (wholeUrl.startsWith(ending) && !shownUrl.startsWith(ending)) return cut.slice(0, index) + shownUrl;
  }
  return cut;
}

function asConstructId(text: string): string {
  return text.replaceAll('/', '--');
}

function lettersAndDigits(text: string): string {
  return text.replace(/[^A-Za-z0-9]/g, '');
}
