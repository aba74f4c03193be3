/** The transport on the machine's own libmpi, called with no C shim. */
@NullMarked
package dev.tasklight.comm.internal.transport.mpi;

import org.jspecify.annotations.NullMarked;
