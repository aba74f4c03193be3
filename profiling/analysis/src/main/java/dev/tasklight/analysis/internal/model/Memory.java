package dev.tasklight.analysis.internal.model;

/**
 * The most memory that any rank's JVM used.
 *
 * @param peakLiveBytes heap in use after a collection; 0 if there was none
 * @param peakResidentBytes 0 if the system does not tell
 */
public record Memory(long peakHeapBytes, long peakLiveBytes, long peakResidentBytes) {}
