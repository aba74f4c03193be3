/** Runs an executed graph again in simulated time, on a machine that may differ. */
@NullMarked
package dev.tasklight.analysis.internal.replay;

import org.jspecify.annotations.NullMarked;
