package dev.tasklight;

/**
 * Holds back ready tasks until their step is released, on each rank separately. Use it to keep a
 * graph from running far ahead and filling the memory.
 *
 * <pre>{@code
 * Gate window = g.gate("window");
 * load.constrain(window, k -> k);
 * window.release(3); // Loads 0 to 3 may run, and each store lets one more in.
 * store.body((k, t) -> window.release(k + 4));
 * }</pre>
 */
public interface Gate {
  /**
   * Lets this rank's tasks of this and all lower steps run, now and for the rest of the run. Call
   * it from a body, before the run starts, or between fences.
   */
  void release(long step);
}
