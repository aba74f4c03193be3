package dev.tasklight.internal.match;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.internal.task.Activation;
import java.util.Arrays;
import java.util.Map;

/** A sink whose keys are divided among stripes, so that many workers do not queue for one lock. */
final class StripedSink {
  private static final int WORKERS_PER_STRIPE = 2;

  private final SinkState[] stripes;

  StripedSink(KeyType keyType, int workers) {
    stripes = new SinkState[Integer.highestOneBit(Math.max(1, workers / WORKERS_PER_STRIPE))];
    Arrays.setAll(stripes, stripe -> new SinkState(keyType));
  }

  void add(Activation send, ThreadContext context) {
    stripes[(int) KeyType.mix(send.bits) & (stripes.length - 1)].add(send, context);
  }

  synchronized void publish() {
    for (SinkState stripe : stripes) {
      stripe.publish();
    }
  }

  synchronized Map<Object, Object> take() {
    Map<Object, Object> all = stripes[0].take();
    for (int i = 1; i < stripes.length; i++) {
      all.putAll(stripes[i].take());
    }
    return all;
  }
}
