/**
 * The way of a value through a running graph.
 *
 * <pre>
 * Staging -&gt; Router -&gt; local:  Ownership -&gt; Matcher -&gt; Admission -&gt; TaskRunner
 *                      remote: Outbound ~~&gt; Inbound -&gt; Ownership -&gt; Matcher -&gt; ...
 * </pre>
 */
@NullMarked
package dev.tasklight.internal.task;

import org.jspecify.annotations.NullMarked;
