package dev.tasklight.trace;

/** How an input was declared. */
public enum InputKind {
  READS,
  TAKES,
  GATHERS,
  AWAITS,
  REDUCES,
  PULLS
}
