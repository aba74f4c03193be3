package dev.tasklight.internal.model;

import java.util.List;

/** What an edge or a port can be connected to. */
public sealed interface Destination permits InputSpec, Junction {
  GraphSpec graph();

  /** The inputs that a value sent here reaches, each as often as it gets the value. */
  List<InputSpec> reach();
}
