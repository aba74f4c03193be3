/** What all ranks do together, over one tree: reductions, news of failures, and clock probes. */
@NullMarked
package dev.tasklight.comm.internal.collective;

import org.jspecify.annotations.NullMarked;
