/** The ready-made codecs, and the writer and reader that all codecs see. */
@NullMarked
package dev.tasklight.internal.codec;

import org.jspecify.annotations.NullMarked;
