package dev.tasklight.analysis.internal.model;

/**
 * A place in the program at which a template's tasks waited for a lock.
 *
 * @param lock the class of the lock
 * @param line 0 if it is not known
 */
public record ContendedLock(String lock, String method, int line, long waits, long totalNs) {}
