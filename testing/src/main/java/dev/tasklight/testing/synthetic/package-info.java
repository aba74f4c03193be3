/** Writes made-up runs with exact times through the real format, for tests and benchmarks. */
@NullMarked
package dev.tasklight.testing.synthetic;

import org.jspecify.annotations.NullMarked;
