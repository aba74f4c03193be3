/**
 * The transport on the machine's own libmpi, which is called with no C code of ours. It may use
 * {@code transport}.
 */
@NullMarked
package dev.tasklight.comm.internal.transport.mpi;

import org.jspecify.annotations.NullMarked;
