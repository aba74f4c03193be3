/**
 * The transport on Netty, with one authenticated connection for each pair of ranks that talk. It
 * may use {@code transport}.
 */
@NullMarked
package dev.tasklight.comm.internal.transport.tcp;

import org.jspecify.annotations.NullMarked;
