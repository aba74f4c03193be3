/** Replays a recorded scientific workflow, with a sleep in place of each task's work. */
@NullMarked
package dev.tasklight.workloads.internal.workflow;

import org.jspecify.annotations.NullMarked;
