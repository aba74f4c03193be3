package dev.tasklight.trace.internal.support;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * {@code TASKLIGHT_PROFILE} names a rank's trace and reports. A process that the rank starts
 * inherits the variable, but must not write those files.
 */
public final class ProfileVariable {
  public static final String NAME = "TASKLIGHT_PROFILE";

  private ProfileVariable() {}

  /** This process's environment, without the variable if it came from a rank. */
  public static Map<String, String> ownEnvironment() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    if (environment.containsKey(NAME) && isInheritedFromARank()) {
      environment.remove(NAME);
    }
    return environment;
  }

  private static boolean isInheritedFromARank() {
    ProcessEntry self = new ProcessEntry(ProcessHandle.current());
    String own = self.variables().get(NAME);
    ProcessEntry ancestor = self.parent().orElse(null);
    while (ancestor != null && Objects.equals(own, ancestor.variables().get(NAME))) {
      if (ancestor.isRank()) {
        return true;
      }
      ancestor = ancestor.parent().orElse(null);
    }
    return false;
  }
}
