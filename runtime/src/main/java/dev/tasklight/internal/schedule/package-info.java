/** Runs ready jobs on a rank's workers, by priority and with stealing. It knows no graphs. */
@NullMarked
package dev.tasklight.internal.schedule;

import org.jspecify.annotations.NullMarked;
