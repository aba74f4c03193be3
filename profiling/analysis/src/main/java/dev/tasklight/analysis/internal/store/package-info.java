/**
 * Tables that spill out of the heap, so that the heap does not bound the size of a trace. It uses
 * no other package of this module.
 */
@NullMarked
package dev.tasklight.analysis.internal.store;

import org.jspecify.annotations.NullMarked;
