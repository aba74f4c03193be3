package dev.tasklight;

/** Templates and the edges between them. Declare inputs, then edges, then bodies. */
public interface Graph extends Scope {
  String name();

  /**
   * Checks the graph, and waits until every rank has started one of the same name and shape. The
   * graph cannot be changed afterwards, but can be started again once the run is closed.
   *
   * @throws TasklightException if a body is missing, a name is used twice, or the ranks differ
   */
  Run start();

  /** The template graph in Graphviz's language. */
  String toDot();
}
