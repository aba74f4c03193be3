package dev.tasklight.comm.internal.transport.mpj;

import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.comm.internal.transport.TransportException;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * An installation of MPJ Express.
 *
 * @param log4j the jar that it needs, which Debian keeps apart from it
 */
public record MpjHome(Path directory, Path log4j) {
  private static final Path DEBIAN = Path.of("/usr/share/mpj");
  private static final Path DEBIAN_LOG4J = Path.of("/usr/share/java/log4j-1.2.jar");

  /**
   * Finds the one in {@code MPJ_HOME}, or else Debian's.
   *
   * @throws TransportException if there is none
   */
  public static MpjHome find(Environment environment) {
    Path directory = environment.variable("MPJ_HOME").map(Path::of).orElse(DEBIAN);
    if (!Files.exists(directory.resolve("lib/mpj.jar"))) {
      throw new TransportException(
          "found no MPJ Express in " + directory + "; install libmpj-java, or set MPJ_HOME");
    }
    try (Stream<Path> jars = Files.list(directory.resolve("lib"))) {
      Path log4j =
          jars.filter(jar -> jar.getFileName().toString().startsWith("log4j"))
              .findFirst()
              .orElse(DEBIAN_LOG4J);
      if (!Files.exists(log4j)) {
        throw new TransportException("MPJ Express needs " + log4j + "; install liblog4j1.2-java");
      }
      return new MpjHome(directory, log4j);
    } catch (IOException e) {
      throw new TransportException("cannot read " + directory + ": " + e, e);
    }
  }

  ClassLoader newLoader() throws MalformedURLException {
    URL[] jars = {directory.resolve("lib/mpj.jar").toUri().toURL(), log4j.toUri().toURL()};
    return new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
  }
}
