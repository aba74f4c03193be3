/**
 * Sequential flows: turns a loop of tasks over named data into jobs for the graph runtime.
 *
 * <p>Every rank sees every task. {@code Planner} works out what each means for this rank, as {@code
 * Step}s that wait for {@code Version}s of the data. The run underneath is that of a graph without
 * templates, which provides the channel, the count of work, the fence and the handling of failures.
 */
@NullMarked
package dev.tasklight.internal.flow;

import org.jspecify.annotations.NullMarked;
