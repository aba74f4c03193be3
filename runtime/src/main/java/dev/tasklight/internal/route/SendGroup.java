package dev.tasklight.internal.route;

import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.task.Activation;
import java.util.ArrayList;
import java.util.List;

/** A task's sends of one object. */
final class SendGroup {
  final Object value;
  final List<Activation> local = new ArrayList<>(2);
  final List<Activation> remote = new ArrayList<>(0);
  final List<Integer> remoteRanks = new ArrayList<>(0);

  /** Whether the object is a copy that {@code share} made, which the body has never seen. */
  boolean snapshot;

  /** Whether {@link Aliasing} has found that a taker may have the object itself. */
  boolean movable;

  SendGroup(Object value) {
    this.value = value;
  }

  /** Whether an object of the body's that can change goes to a task on this rank. */
  boolean staysMutable() {
    return !snapshot && !local.isEmpty() && mutability() != Mutability.IMMUTABLE;
  }

  /**
   * The last send is the one that may get the object itself, so its codec is the one that counts.
   */
  Mutability mutability() {
    return local.get(local.size() - 1).inlet.mutability;
  }

  boolean hasReaderOfMutable() {
    return local.stream().anyMatch(send -> send.inlet.isReadOnly() && send.inlet.isMutable());
  }
}
