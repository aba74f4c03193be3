/** Numbers, tables and JSON for people and scripts to read, whatever the locale. */
@NullMarked
package dev.tasklight.analysis.internal.text;

import org.jspecify.annotations.NullMarked;
