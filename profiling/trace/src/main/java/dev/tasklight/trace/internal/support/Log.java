package dev.tasklight.trace.internal.support;

import java.lang.System.Logger.Level;
import java.util.logging.ConsoleHandler;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/**
 * How the library speaks to the user. If the program has configured logging, a message goes to the
 * {@link System.Logger} named {@code dev.tasklight}. Otherwise it is one plain line on stderr,
 * where the JDK's default would print two, with a date and a method name.
 *
 * <p>No logging class is loaded before the first message.
 */
public final class Log {
  private static final String NAME = "dev.tasklight";

  private Log() {}

  public static void info(String message) {
    log(Level.INFO, "", message);
  }

  public static void warn(String message) {
    log(Level.WARNING, "", message);
  }

  /** Warns in the name of one part of the library, which has the logger {@code NAME.part}. */
  public static void warnFrom(String part, String message) {
    log(Level.WARNING, part, message);
  }

  private static void log(Level level, String part, String message) {
    if (isExiting() || !offerToLogger(level, part.isEmpty() ? NAME : NAME + "." + part, message)) {
      System.err.println("tasklight" + (part.isEmpty() ? "" : " " + part) + ": " + message);
    }
  }

  /**
   * Logging frameworks close their handlers in shutdown hooks, which run at the same time as ours.
   */
  private static boolean isExiting() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException shutdownInProgress) {
      return true;
    }
  }

  /** Returns false if logging is not configured, or cannot work, as when the heap is full. */
  private static boolean offerToLogger(Level level, String name, String message) {
    try {
      boolean hasOwnBackend =
          System.LoggerFinder.getLoggerFinder().getClass().getClassLoader() != null;
      if (!hasOwnBackend && !JdkLogging.isConfigured(name)) {
        return false;
      }
      System.getLogger(name).log(level, message);
      return true;
    } catch (RuntimeException | LinkageError | OutOfMemoryError cannotLog) {
      return false;
    }
  }

  /** A class of its own, so that a JVM without {@code java.util.logging} can load the outer one. */
  private static final class JdkLogging {
    /** Whether anything between this logger and the console differs from the JDK's default. */
    static boolean isConfigured(String name) {
      Logger logger = Logger.getLogger(name);
      for (; logger.getParent() != null; logger = logger.getParent()) {
        if (logger.getHandlers().length > 0
            || logger.getLevel() != null
            || logger.getFilter() != null
            || !logger.getUseParentHandlers()) {
          return true;
        }
      }
      Handler[] handlers = logger.getHandlers();
      return !java.util.logging.Level.INFO.equals(logger.getLevel())
          || handlers.length != 1
          || handlers[0].getClass() != ConsoleHandler.class
          || handlers[0].getFormatter().getClass() != SimpleFormatter.class
          || System.getProperties().stringPropertyNames().stream()
              .anyMatch(property -> property.startsWith("java.util.logging."));
    }
  }
}
