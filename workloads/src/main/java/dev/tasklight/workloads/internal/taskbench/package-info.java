/** Synthetic graphs of any task size, in the dependency patterns of Task Bench. */
@NullMarked
package dev.tasklight.workloads.internal.taskbench;

import org.jspecify.annotations.NullMarked;
