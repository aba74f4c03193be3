package dev.tasklight.internal.flow;

import dev.tasklight.Datum;
import dev.tasklight.Task;
import dev.tasklight.internal.key.KeyType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The name of a datum. It holds no state, so naming a datum costs a rank nothing that lasts. */
final class DatumHandle<V> implements Datum<V> {
  final DataHandle<?, V> family;
  final Object key;
  final long bits;
  final int owner;

  DatumHandle(DataHandle<?, V> family, Object key, long bits, int owner) {
    this.family = family;
    this.key = key;
    this.bits = bits;
    this.owner = owner;
  }

  @Override
  @SuppressWarnings("unchecked") // Only load, set and the codec make its values.
  public V get(Task task) {
    return (V) bodyOf(task).get(this);
  }

  @Override
  public void set(Task task, V value) {
    bodyOf(task).set(this, Objects.requireNonNull(value, "a datum cannot be set to null"));
  }

  @Override
  public void dropCopies() {
    family.flow.dropCopies(this);
  }

  private BodyStep bodyOf(Task task) {
    if (task instanceof BodyStep body) {
      return body;
    }
    throw new IllegalStateException(task + " cannot use " + this + ": it is no task of a flow");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DatumHandle<?> that
        && bits == that.bits
        && family == that.family
        && family.keyType.equalGivenBits(key, that.key);
  }

  @Override
  public int hashCode() {
    return (int) KeyType.mix(bits) + family.name.hashCode();
  }

  @Override
  public String toString() {
    return family.name + " " + family.keyType.print(key, bits);
  }
}
