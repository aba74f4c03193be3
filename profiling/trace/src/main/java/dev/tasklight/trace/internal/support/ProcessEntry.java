package dev.tasklight.trace.internal.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code /proc} shows of a process. One that has ended, or is another user's, shows nothing.
 *
 * <p>A rank marks itself by keeping its own {@code environ} file open. Java cannot add a variable
 * for its children to inherit, and this mark needs no writable directory and ends with the process.
 */
public final class ProcessEntry {
  @SuppressWarnings("UnusedVariable") // The collector would close a stream that nothing refers to.
  private static @Nullable InputStream mark;

  private final ProcessHandle process;
  private final Path directory;

  public ProcessEntry(ProcessHandle process) {
    this.process = process;
    directory = Path.of("/proc", Long.toString(process.pid()));
  }

  /** Marks this process as a rank, for the rest of its life. */
  public static synchronized void markThisProcess() {
    try {
      if (mark == null) {
        mark = new FileInputStream("/proc/self/environ");
      }
    } catch (IOException noProcFileSystem) {
      // Then no child could look for the mark either.
    }
  }

  public long pid() {
    return process.pid();
  }

  public Optional<ProcessEntry> parent() {
    return process.parent().map(ProcessEntry::new);
  }

  public boolean isRank() {
    Path environ = directory.resolve("environ");
    File[] descriptors = directory.resolve("fd").toFile().listFiles();
    for (File descriptor : descriptors == null ? new File[0] : descriptors) {
      try {
        if (Files.readSymbolicLink(descriptor.toPath()).equals(environ)) {
          return true;
        }
      } catch (IOException closedMeanwhile) {
        // The mark is never closed, so this was something else.
      }
    }
    return false;
  }

  /** The name of the program, cut to 15 characters. */
  public String name() {
    return read("comm").strip();
  }

  /** The variables that the process started with. The values are raw bytes, fit for comparing. */
  public Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    for (String entry : read("environ").split("\0", -1)) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        variables.put(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    return variables;
  }

  /** The cores that the process may run on; none if that cannot be seen. */
  public BitSet cores() {
    BitSet cores = new BitSet();
    Matcher line = Pattern.compile("Cpus_allowed_list:\\s*(\\S+)").matcher(read("status"));
    for (String range : line.find() ? line.group(1).split(",", -1) : new String[0]) {
      String[] ends = range.split("-", -1);
      cores.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
    }
    return cores;
  }

  /** Whether it is a shell that was given neither a script nor a command. */
  public boolean isInteractiveShell() {
    return read("cmdline").matches("([^\0]*/|-)?(ba|da|z|k|t?c|fi)?sh\0(-[il]+\0|--login\0)*");
  }

  private String read(String file) {
    try (InputStream in = new FileInputStream(directory.resolve(file).toFile())) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException hidden) {
      return "";
    }
  }
}
