/**
 * The plain records of a report, whose components are the keys of its JSON. It uses no other
 * package of this module.
 */
@NullMarked
package dev.tasklight.analysis.internal.model;

import org.jspecify.annotations.NullMarked;
