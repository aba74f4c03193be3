package dev.tasklight.internal.api;

import dev.tasklight.internal.model.Destination;

/** A target's link to the model. */
interface Handle {
  Destination destination();

  static Destination of(Object target) {
    if (target instanceof Handle handle) {
      return handle.destination();
    }
    throw new IllegalArgumentException(target + " is not an input, a sink or a port of a graph");
  }
}
