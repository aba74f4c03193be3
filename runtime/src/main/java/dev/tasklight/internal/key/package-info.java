/**
 * Keys by content: hashed, compared, sent, traced and printed alike in every JVM. It may use {@code
 * codec}.
 */
@NullMarked
package dev.tasklight.internal.key;

import org.jspecify.annotations.NullMarked;
