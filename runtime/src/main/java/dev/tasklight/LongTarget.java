package dev.tasklight;

/** A {@link Target} of a {@link LongTemplate}. */
public interface LongTarget<V> {}
