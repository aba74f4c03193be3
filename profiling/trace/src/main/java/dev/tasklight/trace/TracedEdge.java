package dev.tasklight.trace;

/**
 * An edge of the template graph, at position {@code index} in {@link Trace#edges}: tasks of {@code
 * from} may send to the given input of tasks of {@code to}. A message names the edge that it
 * travels along, if it has one.
 *
 * <pre>{@code
 * trace.edges().forEach(e -> System.out.println(e.from().name() + " -> " + e.to().name()));
 * }</pre>
 */
public record TracedEdge(int index, TracedTemplate from, TracedTemplate to, int input) {}
