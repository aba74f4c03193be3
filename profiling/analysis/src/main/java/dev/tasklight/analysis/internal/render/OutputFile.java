package dev.tasklight.analysis.internal.render;

import dev.tasklight.analysis.internal.window.BadRequestException;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Writes a file so that a failure leaves neither half of it nor a hole where an older one was. */
public final class OutputFile {
  /** Fills a file. */
  @FunctionalInterface
  public interface Content<T> {
    void writeTo(T target) throws IOException;
  }

  private OutputFile() {}

  public static void text(Path output, Content<Writer> content) throws IOException {
    bytes(
        output,
        stream -> {
          Writer writer =
              new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8));
          content.writeTo(writer);
          writer.flush();
        });
  }

  public static void bytes(Path output, Content<OutputStream> content) throws IOException {
    if (Files.isDirectory(output)) {
      throw new IOException(output + " is a directory: name a file to write");
    }
    // Such as /dev/stdout or a named pipe, which a rename would destroy.
    if (Files.isSymbolicLink(output) || (Files.exists(output) && !Files.isRegularFile(output))) {
      fill(output, content);
      return;
    }
    try (Drafts drafts = new Drafts()) {
      fill(drafts.of(output), content);
      drafts.publish();
    }
  }

  private static void fill(Path file, Content<OutputStream> content) throws IOException {
    try (OutputStream stream = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      content.writeTo(stream);
    }
  }

  public static void directory(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      if (Files.exists(directory)) {
        throw new IOException(directory + " is a file, and a directory is needed there");
      }
      Files.createDirectories(directory);
    }
  }

  /** Refuses an output that would replace the trace that is being read, or any other trace. */
  public static void requireNoTrace(Path output, Path source) throws IOException {
    boolean exists = Files.isRegularFile(output);
    String name = (exists ? output.toRealPath() : output).toString();
    if (Stream.of(".tlt", ".tlr", ".ring").anyMatch(name::endsWith)
        || (exists && Files.isSameFile(output, source))) {
      throw new BadRequestException(
          "an export must not replace a trace: choose another name than " + output);
    }
  }
}
