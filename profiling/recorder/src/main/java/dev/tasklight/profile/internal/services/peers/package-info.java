/**
 * Questions and answers between the profilers of a job's ranks. It may use {@code record}, {@code
 * storage} and {@code config}.
 */
@NullMarked
package dev.tasklight.profile.internal.services.peers;

import org.jspecify.annotations.NullMarked;
