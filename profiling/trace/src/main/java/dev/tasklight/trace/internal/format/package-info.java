/**
 * The bytes of a trace: their layouts, the writers that encode them, and the decoder of one stream.
 * docs/internals/trace-format.md is the specification. It uses only the public types of the trace.
 *
 * <p>This package is a door for the recorder, which writes with {@code EventWriter} and {@code
 * DefinitionWriter}, and decodes its own chunks with {@code ChunkDecoder} for the live report. The
 * viewer's summary file encodes its numbers with {@code FieldWriter} and {@code FieldReader} too.
 */
@NullMarked
package dev.tasklight.trace.internal.format;

import org.jspecify.annotations.NullMarked;
