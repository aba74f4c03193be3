/**
 * Shared memory between the ranks of one host, in front of the transport that connects them all. It
 * may use {@code transport}.
 */
@NullMarked
package dev.tasklight.comm.internal.transport.shm;

import org.jspecify.annotations.NullMarked;
