/** Graphs of any task size, in the dependency patterns of Task Bench. It may use the harness. */
@NullMarked
package dev.tasklight.workloads.internal.taskbench;

import org.jspecify.annotations.NullMarked;
