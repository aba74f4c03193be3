/** Learns from whatever started this process which rank it is, and how to reach the others. */
@NullMarked
package dev.tasklight.comm.internal.launch;

import org.jspecify.annotations.NullMarked;
