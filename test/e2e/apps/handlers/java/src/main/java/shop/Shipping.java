package shop;

import com.amazonaws.services.lambda.runtime.Context;
import com.amazonaws.services.lambda.runtime.RequestHandler;
import com.amazonaws.services.lambda.runtime.events.SNSEvent;

public class Shipping implements RequestHandler<SNSEvent, Void> {
  @Override
  public Void handleRequest(SNSEvent event, Context context) {
    String item = event.getRecords().get(0).getSNS().getMessage();
    if (item.equals("piano")) {
      throw new IllegalStateException("too heavy");
    }
    context.getLogger().log("shipped " + item);
    return null;
  }
}
