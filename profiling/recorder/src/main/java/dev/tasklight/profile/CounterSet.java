package dev.tasklight.profile;

import java.util.List;

/**
 * The performance counters that some patterns matched, on any ranks. Select them once, and read
 * them as often as you like.
 *
 * <pre>{@code
 * CounterSet executed = Counters.select("/tasks{locality#1/total}/executed");
 * List<CounterValue> sinceLastRead = executed.read(true);
 * }</pre>
 *
 * <p>Its calls are not collective: any thread of any rank may make them. They throw {@link
 * IllegalStateException} if a rank does not answer. A counter whose callback throws is left out,
 * with a warning.
 */
public interface CounterSet {
  /**
   * Reads every member. A reset loses no increment, and is seen by all sets of the program, but not
   * by the one that the profile string prints.
   */
  List<CounterValue> read(boolean reset);

  /** Matches the patterns anew, and asks each array counter for its labels again. */
  void reinit(boolean reset);
}
