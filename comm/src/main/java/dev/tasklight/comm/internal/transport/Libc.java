package dev.tasklight.comm.internal.transport;

import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import java.util.Map;

/** The C library, and whatever else has been loaded into the process's global namespace. */
public final class Libc {
  private static final String SEARCH_PATH = "jna.platform.library.path";
  private static final int RTLD_LAZY = 0x1;
  private static final int RTLD_GLOBAL = 0x100;
  private static final int RTLD_NODELETE = 0x1000;

  private static volatile boolean loaded;

  private Libc() {}

  /** Whether JNA has started, so that a call costs no start-up and prints no warning. */
  static boolean isLoaded() {
    return loaded;
  }

  /**
   * The global namespace. Ask for it before any other use of JNA.
   *
   * @throws LinkageError if JNA cannot run here
   */
  public static NativeLibrary process() {
    if (loaded) {
      return NativeLibrary.getProcess();
    }
    // Unless this is set, JNA starts by running ldconfig; dlopen knows the same directories.
    boolean unset = System.getProperties().putIfAbsent(SEARCH_PATH, "") == null;
    try {
      NativeLibrary process = NativeLibrary.getProcess();
      loaded = true;
      return process;
    } finally {
      if (unset) {
        System.clearProperty(SEARCH_PATH);
      }
    }
  }

  /** Loads a library for good: its threads and exit handlers may outlive our use of it. */
  public static NativeLibrary load(String file, boolean global) {
    process();
    int flags = RTLD_LAZY | RTLD_NODELETE | (global ? RTLD_GLOBAL : 0);
    return NativeLibrary.getInstance(file, Map.of(Library.OPTION_OPEN_FLAGS, flags));
  }

  /** Loads a library, and calls a function of it that takes nothing and returns a C string. */
  public static String askText(String file, String function) {
    return load(file, false).getFunction(function).invokeString(new Object[0], false);
  }

  /** The loader's own words, out of the many lines of a failure of JNA's. */
  public static String explain(LinkageError failure) {
    String[] lines = String.valueOf(failure.getMessage()).split("\n", -1);
    return lines[Math.min(1, lines.length - 1)].strip();
  }

  /** Sets a variable for native code, unless the user has set it. */
  public static void setDefault(String name, String value) {
    process().getFunction("setenv").invokeInt(new Object[] {name, value, 0});
  }
}
