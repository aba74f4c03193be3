/**
 * Takes what a body sends to the rank of each receiver. It may use {@code match} and below.
 *
 * <pre>
 * Staging -&gt; Router -&gt; this rank:    Matcher
 *                      another rank: Outbound ~~&gt; Inbound -&gt; Matcher
 * </pre>
 *
 * <p>Values other than scalars first pass through {@code SendGroups}, which decides whether each
 * receiver gets the object itself or a copy.
 */
@NullMarked
package dev.tasklight.internal.route;

import org.jspecify.annotations.NullMarked;
