/**
 * The transport on MPJ Express, which is bound at run time and so is no part of the build. It may
 * use {@code transport}.
 */
@NullMarked
package dev.tasklight.comm.internal.transport.mpj;

import org.jspecify.annotations.NullMarked;
