/**
 * What every program shares: its arguments, input files, timing and results. It uses no other
 * package of this module. The benchmarks build their own programs on it too.
 */
@NullMarked
package dev.tasklight.workloads.internal.harness;

import org.jspecify.annotations.NullMarked;
