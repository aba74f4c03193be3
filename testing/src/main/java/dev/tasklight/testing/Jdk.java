package dev.tasklight.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The two JDKs that one jar must serve. */
public enum Jdk {
  JDK_17("17"),
  JDK_25("25");

  private final String feature;

  Jdk(String feature) {
    this.feature = feature;
  }

  /** Where it is: in {@code JAVA17_HOME} or {@code JAVA25_HOME}, or else under /usr/lib/jvm. */
  public Path home() {
    String variable = "JAVA" + feature + "_HOME";
    Optional<Path> home = Optional.ofNullable(System.getenv(variable)).map(Path::of).or(this::find);
    Requires.that(home.isPresent(), "no JDK " + feature + " was found; set " + variable);
    return home.orElseThrow();
  }

  /** Starts a command line with this JDK's {@code java} and the test's class path. */
  public List<String> javaLine() {
    return List.of(
        home().resolve("bin/java").toString(),
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        System.getProperty("java.class.path"));
  }

  private Optional<Path> find() {
    Path own = Path.of(System.getProperty("java.home"));
    Path usual = Path.of("/usr/lib/jvm");
    try (Stream<Path> installed = Files.isDirectory(usual) ? Files.list(usual) : Stream.empty()) {
      return Stream.concat(Stream.of(own), installed.sorted()).filter(this::isAt).findFirst();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean isAt(Path home) {
    try {
      return Files.readString(home.resolve("release")).contains("JAVA_VERSION=\"" + feature);
    } catch (IOException e) {
      return false;
    }
  }
}
