/** Turns a job into the command lines of a launcher, runs them, and leaves no process behind. */
@NullMarked
package dev.tasklight.cli.internal.run;

import org.jspecify.annotations.NullMarked;
