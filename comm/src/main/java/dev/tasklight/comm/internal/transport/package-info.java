/** Moves frames of bytes between ranks, and knows nothing of messages or tracing. */
@NullMarked
package dev.tasklight.comm.internal.transport;

import org.jspecify.annotations.NullMarked;
