package dev.tasklight.internal.task;

/**
 * One target of an edge.
 *
 * @param edge its number in the graph, alike on all ranks
 */
public record Link(Inlet inlet, int edge) {}
