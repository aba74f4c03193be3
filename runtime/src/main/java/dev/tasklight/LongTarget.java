package dev.tasklight;

/** A {@link Target} of a {@link LongTemplate}, such as {@code step.awaits("go")}. */
public interface LongTarget<V> {}
