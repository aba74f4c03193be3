/**
 * The commands that watch and steer a running job, and list its counters. It may use {@code
 * command} and the recorder's {@code control} door.
 */
@NullMarked
package dev.tasklight.cli.internal.live;

import org.jspecify.annotations.NullMarked;
