/**
 * Runs an executed graph again in simulated time, on a machine that may differ. It may use {@code
 * graph} and the packages below that.
 */
@NullMarked
package dev.tasklight.analysis.internal.replay;

import org.jspecify.annotations.NullMarked;
