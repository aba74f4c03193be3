/** What the recorder and the analyses share, beside the trace itself. */
@NullMarked
package dev.tasklight.trace.internal;

import org.jspecify.annotations.NullMarked;
