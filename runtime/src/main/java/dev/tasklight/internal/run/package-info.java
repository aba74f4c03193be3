/**
 * A graph's life across ranks: agreeing to start it, seeding it, running its tasks, its fences, and
 * its end. {@code GraphState} puts a run together. It may use {@code diagnose} and below.
 */
@NullMarked
package dev.tasklight.internal.run;

import org.jspecify.annotations.NullMarked;
