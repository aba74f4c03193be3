/** OTF2, through the system's library. It may use {@code export} and whatever that may use. */
@NullMarked
package dev.tasklight.analysis.internal.export.otf2;

import org.jspecify.annotations.NullMarked;
