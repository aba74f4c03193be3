/** What runs inside the timed JVMs, besides the bundled programs. */
@NullMarked
package dev.tasklight.benchmarks.workloads;

import org.jspecify.annotations.NullMarked;
