/**
 * Learns from whatever started this process which rank it is, and opens the transport that suits
 * that launcher. It may use {@code transport}, and is the only package that may use the concrete
 * transports under it.
 *
 * <p>This package is a door for the runtime and for cli.
 */
@NullMarked
package dev.tasklight.comm.internal.launch;

import org.jspecify.annotations.NullMarked;
