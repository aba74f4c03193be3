/**
 * Runs ready jobs on a rank's workers, by priority and with stealing, and counts the work that is
 * left. It knows nothing of templates or keys. Of the runtime's packages it uses only {@code
 * codec}.
 */
@NullMarked
package dev.tasklight.internal.schedule;

import org.jspecify.annotations.NullMarked;
