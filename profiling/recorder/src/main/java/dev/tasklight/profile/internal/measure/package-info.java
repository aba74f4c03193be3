/**
 * Measures what happens inside tasks and between them, for every trace.
 *
 * <p>Each thread adds to tallies of its own ({@code ThreadMeter}), with no lock and mostly with no
 * further clock read. One background thread ({@code Ticker}) looks at what the workers wait for,
 * and has each rank ({@code RankMeter}) write what its tallies have gained. It uses no other
 * package of the recorder.
 */
@NullMarked
package dev.tasklight.profile.internal.measure;

import org.jspecify.annotations.NullMarked;
