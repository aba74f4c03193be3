/**
 * A rank's life: its options, joining the job, its threads, and leaving in good order or after a
 * failure. Start at {@link dev.tasklight.internal.world.Rank}, which puts a rank together.
 *
 * <p>This is the top package of the runtime. Each may use only those after it in this list: world,
 * tracing, api, run, diagnose, route, match, task, schedule, model, key, codec.
 */
@NullMarked
package dev.tasklight.internal.world;

import org.jspecify.annotations.NullMarked;
