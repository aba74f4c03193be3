package dev.tasklight;

/** Holds back the ready tasks of the templates that it constrains, on each rank separately. */
public interface Gate {
  /**
   * Lets this rank's tasks of this and all lower steps run, now and for the rest of the run. Call
   * it from a body, before the run starts, or between fences.
   */
  void release(long step);
}
