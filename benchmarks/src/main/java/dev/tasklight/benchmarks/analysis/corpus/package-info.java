/** Small programs with one cause of slowness each, and their twins without it. */
@NullMarked
package dev.tasklight.benchmarks.analysis.corpus;

import org.jspecify.annotations.NullMarked;
