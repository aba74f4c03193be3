package dev.tasklight.cli.internal.run;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A job as the user asked for it, and the environment that it was asked for in. */
record Job(
    int ranks,
    Program program,
    List<String> jvmOptions,
    List<String> launcherOptions,
    Map<String, String> env) {
  private static final double SHARE_OF_MEMORY = 75;
  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC\\b");

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** The command line of one rank, for a job on that many hosts. */
  List<String> rankLine(int hosts) {
    List<String> line = new ArrayList<>(List.of(java()));
    String archive = System.getProperty("tasklight.class.archive");
    if (archive != null) {
      // A host that lacks it, or has another JDK, just starts more slowly.
      line.addAll(List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off"));
    }
    line.addAll(jvmLine((ranks + hosts - 1) / hosts));
    line.addAll(List.of("-cp", program.classPath(), program.mainClass()));
    line.addAll(program.args());
    return line;
  }

  /** Our settings, and then the user's, which override them. */
  List<String> jvmLine(int jvmsPerHost) {
    List<String> users = new ArrayList<>();
    Pattern.compile("\\s+")
        .splitAsStream(env.getOrDefault("TASKLIGHT_JAVA_OPTS", ""))
        .filter(word -> !word.isEmpty())
        .forEach(users::add);
    users.addAll(jvmOptions);
    List<String> line = new ArrayList<>();
    line.add("--enable-native-access=ALL-UNNAMED");
    line.add(
        String.format(Locale.ROOT, "-XX:MaxRAMPercentage=%.2f", SHARE_OF_MEMORY / jvmsPerHost));
    if (!COLLECTOR
        .matcher(users + " " + env.get("JAVA_TOOL_OPTIONS") + " " + env.get("JDK_JAVA_OPTIONS"))
        .find()) {
      line.addAll(List.of("-XX:+UseParallelGC", "-XX:+UseCondCardMark"));
    }
    line.addAll(users);
    return line;
  }

  /** Whether one of the user's launcher options contains any of these words. */
  boolean tellsLauncher(String... words) {
    return launcherOptions.stream().anyMatch(option -> Stream.of(words).anyMatch(option::contains));
  }
}
