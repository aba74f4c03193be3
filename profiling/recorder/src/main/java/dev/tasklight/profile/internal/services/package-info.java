/**
 * What a rank's profiler does besides recording: the report, steering, pauses of the collector and
 * the gathering of files. It may use every package but {@code lifecycle}.
 */
@NullMarked
package dev.tasklight.profile.internal.services;

import org.jspecify.annotations.NullMarked;
