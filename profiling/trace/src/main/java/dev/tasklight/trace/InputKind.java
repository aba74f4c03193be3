package dev.tasklight.trace;

/**
 * How an input was declared, which decides what a task waits for. Each constant is named after the
 * method of the template's builder.
 *
 * <pre>{@code
 * boolean reduces = template.inputs().stream().anyMatch(in -> in.kind() == InputKind.REDUCES);
 * }</pre>
 */
public enum InputKind {
  /** One value, which other tasks may share. */
  READS,
  /** One value, which the task owns and may change. */
  TAKES,
  /** Several values, each with a source of its own. */
  GATHERS,
  /** Signals, which carry no value. */
  AWAITS,
  /** Several values, folded into one as they arrive. */
  REDUCES,
  /** A value that is fetched from its owner, and not sent by a task. */
  PULLS
}
