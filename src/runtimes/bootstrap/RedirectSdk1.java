package cdksafequeues;

import com.amazonaws.Request;
import com.amazonaws.handlers.RequestHandler2;
import java.net.URI;

/** Sends the emulator the calls of version 1 of the AWS SDK, which ignores AWS_ENDPOINT_URL. */
public class RedirectSdk1 extends RequestHandler2 {
  private static final String STRAY_HOST = ".*\\.(amazonaws\\.com(\\.cn)?|api\\.aws)|localhost|127(\\.\\d+){3}";
  private static final URI ENDPOINT = URI.create(System.getenv("AWS_ENDPOINT_URL"));

  @Override
  public void beforeRequest(Request<?> request) {
    URI aimedAt = request.getEndpoint();
    if (!String.valueOf(aimedAt.getHost()).matches(STRAY_HOST) || aimedAt.getPort() == ENDPOINT.getPort()) {
      return;
    }
    request.addHeader("x-cdk-safe-queues-aimed-at", aimedAt.getScheme() + "://" + aimedAt.getAuthority());
    request.addHeader("x-cdk-safe-queues-caller", System.getenv("AWS_ACCESS_KEY_ID"));
    request.setEndpoint(ENDPOINT);
  }
}
