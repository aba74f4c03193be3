/**
 * The {@code Transport} contract, which moves frames of bytes between ranks and knows nothing of
 * messages or tracing, and what a transport needs in order to start. Its subpackages implement the
 * contract. It uses no other package of comm.
 *
 * <p>This package is a door for the runtime and for cli. Its subpackages are not.
 */
@NullMarked
package dev.tasklight.comm.internal.transport;

import org.jspecify.annotations.NullMarked;
