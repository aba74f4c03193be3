/** Reads each export format with another project's reader, and compares it with the report. */
@NullMarked
package dev.tasklight.testing.exports;

import org.jspecify.annotations.NullMarked;
