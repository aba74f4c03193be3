/** What crosses ranks or processes: questions between profilers, {@code ctl}, the trace gather. */
@NullMarked
package dev.tasklight.profile.internal.steering;

import org.jspecify.annotations.NullMarked;
