package dev.tasklight.trace;

/** A step of the runtime's own work, recorded under {@code trace(detail)}. */
public enum Detail {
  SET_INPUT,
  BROADCAST,
  ENCODE,
  DECODE,
  COPY
}
