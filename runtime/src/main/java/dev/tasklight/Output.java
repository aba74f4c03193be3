package dev.tasklight;

/** Something whose values can be connected to targets: an edge or a port. */
public interface Output<K, V> {}
