package dev.tasklight.trace.internal.clock;

/** One ping-pong with rank 0, which read its clock at some instant between the other two times. */
public record Probe(long sentNs, long rankZeroNs, long receivedNs) {}
