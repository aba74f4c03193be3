/**
 * The graph that a run executed, kept off the heap: its tasks, and every step by which one waited
 * for another. Start at {@link dev.tasklight.analysis.internal.graph.ExecutedGraph#read}.
 */
@NullMarked
package dev.tasklight.analysis.internal.graph;

import org.jspecify.annotations.NullMarked;
