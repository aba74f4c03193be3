package dev.tasklight.comm.internal.wire;

/** A stretch of an array that nobody changes any more, so that peers and threads can share it. */
@SuppressWarnings("ArrayRecordComponent") // Segments are never compared.
public record Segment(byte[] bytes, int length) {}
