package dev.tasklight.internal.match;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.key.KeyedMap;
import dev.tasklight.internal.task.Activation;
import dev.tasklight.internal.task.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a sink has received on this rank. Values can be taken once a fence has covered them. */
final class SinkState {
  private final KeyType keyType;

  /**
   * No task runs here to verify a sealed value, so that is done when its thread brings the next
   * one. Each entry verifies its thread's latest value.
   */
  private final Map<Thread, Runnable> arrivedChecks = new HashMap<>();

  /** The checks that were left at a fence. They run once later values are fenced, or at a take. */
  private List<Runnable> fencedChecks = List.of();

  private Map<Object, Object> arrived;
  private Map<Object, Object> fenced;

  SinkState(KeyType keyType) {
    this.keyType = keyType;
    arrived = new KeyedMap<>(keyType);
    fenced = new KeyedMap<>(keyType);
  }

  synchronized void add(Activation send) {
    Runnable previous =
        arrivedChecks.isEmpty() ? null : arrivedChecks.remove(Thread.currentThread());
    if (previous != null) {
      previous.run();
    }
    Object value = send.carried();
    if (value instanceof SealedValue sealed) {
      arrivedChecks.put(Thread.currentThread(), () -> sealed.open(send));
      value = sealed.seal().value();
    }
    if (fenced.containsKey(send.key) || arrived.put(send.key, value) != null) {
      throw Fault.of(send, "got a second value before the first was taken from the sink");
    }
  }

  synchronized void publish() {
    if (arrived.isEmpty()) {
      return;
    }
    verifyFenced();
    fencedChecks = List.copyOf(arrivedChecks.values());
    arrivedChecks.clear();
    if (fenced.isEmpty()) {
      fenced = arrived;
    } else {
      fenced.putAll(arrived);
    }
    arrived = new KeyedMap<>(keyType);
  }

  synchronized Map<Object, Object> take() {
    verifyFenced();
    Map<Object, Object> taken = fenced;
    fenced = new KeyedMap<>(keyType);
    return taken;
  }

  private void verifyFenced() {
    fencedChecks.forEach(Runnable::run);
    fencedChecks = List.of();
  }
}
