/**
 * The graph that a run executed, in tables that may outgrow the heap: its tasks, and every step by
 * which one waited for another. Start at {@code ExecutedGraph.read}. It may use {@code window},
 * {@code model} and {@code store}.
 */
@NullMarked
package dev.tasklight.analysis.internal.graph;

import org.jspecify.annotations.NullMarked;
