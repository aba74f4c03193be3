/** The transport between ranks in one JVM. It may use {@code transport}. */
@NullMarked
package dev.tasklight.comm.internal.transport.local;

import org.jspecify.annotations.NullMarked;
