/** The recorder of one rank, as the runtime sees it. */
@NullMarked
package dev.tasklight.profile.internal;

import org.jspecify.annotations.NullMarked;
