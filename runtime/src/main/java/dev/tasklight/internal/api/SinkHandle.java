package dev.tasklight.internal.api;

import dev.tasklight.Sink;
import dev.tasklight.internal.model.InputSpec;
import java.util.function.ToIntFunction;

record SinkHandle<K, V>(InputSpec destination) implements Sink<K, V>, Handle {
  @Override
  @SuppressWarnings("unchecked")
  public Sink<K, V> keymap(ToIntFunction<K> rankOf) {
    destination.template.edit().keymap = (key, bits) -> rankOf.applyAsInt((K) key);
    return this;
  }
}
