package dev.tasklight.internal.world;

import java.util.Locale;

/**
 * The options of every rank. {@link Options} reads them, and the manual's list is made from them.
 */
public enum RankOption {
  PROFILE(true, "CONFIG", "The profile string. The default is off."),
  THREADS(true, "N", "The number of workers. By default the rank's share of the cores."),
  TRANSPORT(true, "mpi|tcp|mpj", "By default the launcher's. One rank needs none."),
  BACKLOG(false, "SIZE", "The budget of flow control."),
  WATCHDOG(false, "TIME[,abort]", "Turns the watchdog on."),
  CHECKED(false, "true", "Checks every task for changes to shared values.");

  /** Whether the program's arguments can give it. No further option may ever be taken from them. */
  public final boolean isArgument;

  /** How its value is written. */
  public final String value;

  public final String description;

  RankOption(boolean isArgument, String value, String description) {
    this.isArgument = isArgument;
    this.value = value;
    this.description = description;
  }

  public String argument() {
    return "--" + name().toLowerCase(Locale.ROOT);
  }

  public String property() {
    return "tasklight." + name().toLowerCase(Locale.ROOT);
  }

  public String variable() {
    return "TASKLIGHT_" + name();
  }

  /** Whether {@code World.init} takes this word from the program's arguments. */
  static boolean isArgument(String word) {
    for (RankOption option : values()) {
      if (option.isArgument && option.argument().equals(word)) {
        return true;
      }
    }
    return false;
  }
}
