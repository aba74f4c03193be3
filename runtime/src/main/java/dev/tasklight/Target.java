package dev.tasklight;

/** Something that values can be sent to by key: an input, a sink or a port. */
public interface Target<K, V> {}
