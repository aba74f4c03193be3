package dev.tasklight;

/**
 * Templates and the edges between them. It describes kinds of task, and not single tasks: those
 * come into being as values are sent, so they may depend on the data, and edges may form cycles.
 * Declare inputs first, then the edges to them, and then the bodies that use both.
 *
 * <pre>{@code
 * Graph g = world.graph("countdown");
 * Template<Integer> step = g.template("step", Integer.class);
 * Input<Integer, Long> sum = step.reads("sum", Codecs.LONG);
 * Edge<Integer, Long> next = step.edgeTo(sum);
 * step.body((k, t) -> {
 *   if (k > 0) next.send(t, k - 1, sum.get(t) + k);
 * });
 * }</pre>
 */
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
