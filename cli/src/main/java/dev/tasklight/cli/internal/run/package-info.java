/**
 * The commands that start jobs. It turns a job into the command lines of a launcher, runs them, and
 * leaves no process behind. It may use {@code command}, the workloads, and the doors of comm and
 * the recorder.
 */
@NullMarked
package dev.tasklight.cli.internal.run;

import org.jspecify.annotations.NullMarked;
