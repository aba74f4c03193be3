/**
 * The ready-made codecs, the writer and reader that all codecs see, and ways to inspect a value:
 * its size, its parts and its checksum. It uses no other internal package of the runtime.
 */
@NullMarked
package dev.tasklight.internal.codec;

import org.jspecify.annotations.NullMarked;
