package dev.tasklight.profile.internal.config;

import dev.tasklight.trace.internal.support.Log;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;

/** Where an {@code output=} option sends its text: stdout, stderr, none, or a file. */
public final class Output {
  private static final Set<String> NOT_FILES = Set.of("stdout", "stderr", "none");

  private final String target;
  private boolean warned;

  public Output(String target) {
    this.target = target;
  }

  /** Refuses, at the start, a file that could not be written at the end. */
  static void check(String target) {
    if (NOT_FILES.contains(target)) {
      return;
    }
    Path file = Path.of(target).toAbsolutePath();
    try {
      Path folder = Objects.requireNonNullElse(file.getParent(), file);
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      if (Files.isDirectory(file) || !Files.isWritable(Files.exists(file) ? file : folder)) {
        throw new IOException(Files.isDirectory(file) ? "it is a directory" : "permission denied");
      }
    } catch (IOException e) {
      throw ProfileException.of("cannot write to " + target, e);
    }
  }

  /** Whether two targets are one file, in which each would replace what the other wrote. */
  static boolean collide(String target, String other) {
    return isPlainFile(target)
        && isPlainFile(other)
        && Path.of(target)
            .toAbsolutePath()
            .normalize()
            .equals(Path.of(other).toAbsolutePath().normalize());
  }

  /**
   * Puts a tag in the name of a file, before its extension. Streams and devices stay as they are.
   */
  static String tagged(String target, String tag) {
    if (tag.isEmpty() || !isPlainFile(target)) {
      return target;
    }
    int dot = target.lastIndexOf('.');
    int at = dot > target.lastIndexOf(File.separatorChar) + 1 ? dot : target.length();
    return target.substring(0, at) + "-" + tag + target.substring(at);
  }

  /** {@code /dev/stdout} leads to a regular file if the output is redirected. */
  private static boolean isPlainFile(String target) {
    Path file = Path.of(target);
    return !NOT_FILES.contains(target)
        && !target.matches("/dev/(stdout|stderr|fd/.*)")
        && (!Files.exists(file) || Files.isRegularFile(file));
  }

  /** Writes to a stream, or to the file: after what it holds, or in its place. */
  public void write(String text, boolean append) {
    switch (target) {
      case "stdout" -> print(System.out, text);
      case "stderr" -> print(System.err, text);
      case "none" -> {}
      default -> writeFile(text, append);
    }
  }

  private static void print(PrintStream stream, String text) {
    stream.print(text);
    stream.flush();
  }

  private void writeFile(String text, boolean append) {
    try (OutputStream out = new FileOutputStream(target, append)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      if (!warned) {
        Log.warn("cannot write to " + target + ": " + ProfileException.reason(e));
      }
      warned = true;
    }
  }
}
