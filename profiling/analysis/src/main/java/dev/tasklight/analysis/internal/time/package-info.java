/** Accounts for all of the workers' time, and finds why they were idle. */
@NullMarked
package dev.tasklight.analysis.internal.time;

import org.jspecify.annotations.NullMarked;
