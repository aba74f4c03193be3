package dev.tasklight.trace;

/** An edge of the template graph, at position {@code index} in {@link Trace#edges}. */
public record TracedEdge(int index, TracedTemplate from, TracedTemplate to, int input) {}
