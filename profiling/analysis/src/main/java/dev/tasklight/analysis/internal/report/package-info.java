/**
 * Where the time of a run went. {@link dev.tasklight.analysis.internal.diagnose.Reporter} makes a
 * {@link dev.tasklight.analysis.internal.model.Report}, whose records are the JSON as well.
 */
@NullMarked
package dev.tasklight.analysis.internal.report;

import org.jspecify.annotations.NullMarked;
