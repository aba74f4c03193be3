/**
 * Explains a job that makes no progress: what the tasks of a stuck graph lack, and which task or
 * rank takes too long. It may use {@code route} and below.
 */
@NullMarked
package dev.tasklight.internal.diagnose;

import org.jspecify.annotations.NullMarked;
