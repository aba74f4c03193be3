package dev.tasklight.internal.task;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.key.KeyedMap;
import java.util.HashMap;
import java.util.Map;

/** What a sink has received on this rank. Values can be taken once a fence has covered them. */
final class Results {
  private final KeyType keyType;

  /** No task runs here to verify a value, so that is done when its thread brings the next one. */
  private final Map<Thread, Sealed> unverified = new HashMap<>();

  private Map<Object, Object> arrived;
  private Map<Object, Object> fenced;

  Results(KeyType keyType) {
    this.keyType = keyType;
    arrived = new KeyedMap<>(keyType);
    fenced = new KeyedMap<>(keyType);
  }

  synchronized void add(Instance send) {
    Sealed previous = unverified.isEmpty() ? null : unverified.remove(Thread.currentThread());
    if (previous != null) {
      previous.open(send);
    }
    Object value = send.carried();
    if (value instanceof Sealed sealed) {
      unverified.put(Thread.currentThread(), sealed);
      value = sealed.seal().value();
    }
    if (fenced.containsKey(send.key) || arrived.put(send.key, value) != null) {
      throw Fault.of(send, "got a second value before the first was taken from the sink");
    }
  }

  synchronized void publish() {
    unverified.clear();
    if (fenced.isEmpty()) {
      fenced = arrived;
    } else {
      fenced.putAll(arrived);
    }
    arrived = new KeyedMap<>(keyType);
  }

  synchronized Map<Object, Object> take() {
    Map<Object, Object> taken = fenced;
    fenced = new KeyedMap<>(keyType);
    return taken;
  }
}
