package dev.tasklight.trace;

/**
 * Something that the runtime does for a template between the bodies of tasks: it calls one of the
 * program's functions, or it copies, encodes or decodes a value. {@link Measurement.Steps} says how
 * long they took.
 *
 * <pre>{@code
 * if (measurement instanceof Measurement.Steps steps && steps.step() == Step.FOLD) {
 *   foldingNs += steps.totalNs();
 * }
 * }</pre>
 */
public enum Step {
  FOLD,
  /** The function that looks a pulled value up on its owner. */
  PULL,
  KEYMAP,
  PRIORITY,
  /** The function that says how many values or signals an input waits for. */
  COUNT,
  /** The function that names the owner of a pulled value. */
  OWNER,
  /** The function that gives a task's step at a gate. */
  GATE_STEP,
  COPY,
  ENCODE,
  DECODE
}
