import { Context } from '../../actions/context';
import { denialOf, Need, UNTOLD_RESOURCE } from '../../actions/grants';
import { AwsError } from '../../aws/errors';
import { ApiRequest, ApiResponse } from '../../aws/http';
import { ForwardTarget } from '../../stores/forward-target';
import { storesOf } from '../../stores/stores';

/** Where one call goes: to the forward target, or to the local endpoint that its client was given. */
export class Destination {
  /** Undefined for a client's own endpoint, where we create nothing. */
  public readonly target?: ForwardTarget;
  private readonly ownEndpoint?: string;

  constructor(
    { ownEndpoint }: ApiRequest,
    private readonly signingName: string,
    private readonly context: Context,
  ) {
    this.ownEndpoint = ownEndpoint;
    this.target = ownEndpoint ? undefined : storesOf(context.world).forward;
  }

  /** A test may name what is at its own endpoint as it likes, so there an unknown name may stand for any resource. */
  public denialOf(need: Need): AwsError | undefined {
    const denial = denialOf(need, this.context);
    const mayBeRenamed = denial && this.ownEndpoint && !need.declared;
    return mayBeRenamed ? denialOf({ ...need, arn: UNTOLD_RESOURCE }, this.context) && denial : denial;
  }

  public requireGrants(needs: readonly Need[]): void {
    for (const need of needs) {
      const denial = this.denialOf(need);
      if (denial) throw denial;
    }
  }

  public send(request: ApiRequest): Promise<ApiResponse> {
    const { region, options } = this.context;
    return this.target
      ? this.target.send(request, this.signingName, region)
      : new ForwardTarget(this.ownEndpoint!).sendAsSigned(request, options.signal);
  }
}
