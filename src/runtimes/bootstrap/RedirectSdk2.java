package cdksafequeues;

import java.net.URI;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Sends the emulator the calls that are aimed at AWS. Before version 2.28, the AWS SDK ignores AWS_ENDPOINT_URL. */
public class RedirectSdk2 implements ExecutionInterceptor {
  private static final String AWS_HOST = ".*\\.(amazonaws\\.com(\\.cn)?|api\\.aws)";
  private static final URI ENDPOINT = URI.create(System.getenv("AWS_ENDPOINT_URL"));

  /** From version 2.18, the host is worked out later, from these attributes. Older versions may lack them. */
  @Override
  public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
    try {
      URI aimedAt = (URI) attributes.getAttribute(attribute("CLIENT_ENDPOINT"));
      if (aimedAt != null && aimedAt.getHost().matches(AWS_HOST)) {
        attributes.putAttribute(attribute("CLIENT_ENDPOINT"), ENDPOINT);
        attributes.putAttribute(attribute("ENDPOINT_OVERRIDDEN"), true);
      }
    } catch (ReflectiveOperationException absent) {
      // In such a version, the change to the request is enough.
    }
  }

  @Override
  public SdkHttpRequest modifyHttpRequest(Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
    SdkHttpRequest request = context.httpRequest();
    if (!request.host().matches(AWS_HOST)) {
      return request;
    }
    return request.toBuilder().protocol("http").host(ENDPOINT.getHost()).port(ENDPOINT.getPort()).build();
  }

  @SuppressWarnings("unchecked")
  private static ExecutionAttribute<Object> attribute(String name) throws ReflectiveOperationException {
    return (ExecutionAttribute<Object>) SdkExecutionAttribute.class.getField(name).get(null);
  }
}
