/** Performance counters with HPX's names: where they are kept, and how sets of them are read. */
@NullMarked
package dev.tasklight.profile.internal.counters;

import org.jspecify.annotations.NullMarked;
