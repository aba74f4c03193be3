/** Times Tasklight beside its peers, in turns, and reports the ratios. Start at {@code Rows}. */
@NullMarked
package dev.tasklight.benchmarks;

import org.jspecify.annotations.NullMarked;
