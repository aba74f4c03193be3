package dev.tasklight.internal.task;

import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.key.KeyedMap;
import java.util.Map;

/** What a sink has received on this rank. Values can be taken once a fence has covered them. */
final class Results {
  private final KeyType keyType;
  private Map<Object, Object> arrived;
  private Map<Object, Object> fenced;

  Results(KeyType keyType) {
    this.keyType = keyType;
    arrived = new KeyedMap<>(keyType);
    fenced = new KeyedMap<>(keyType);
  }

  synchronized void add(Instance send) {
    if (fenced.containsKey(send.key) || arrived.put(send.key, send.carried()) != null) {
      throw Fault.of(send, "got a second value before the first was taken from the sink");
    }
  }

  synchronized void publish() {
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
