/**
 * Replays a recorded scientific workflow, with a sleep in place of each task's work. It may use the
 * harness.
 */
@NullMarked
package dev.tasklight.workloads.internal.workflow;

import org.jspecify.annotations.NullMarked;
