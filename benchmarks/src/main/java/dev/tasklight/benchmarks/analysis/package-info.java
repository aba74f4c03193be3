/** Holds the analyses against real runs, whose timing no test could rely on. */
@NullMarked
package dev.tasklight.benchmarks.analysis;

import org.jspecify.annotations.NullMarked;
