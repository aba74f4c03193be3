package dev.tasklight.cli.internal.run;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
  /** For a JVM that lives for an instant, and whose standard output is its answer. */
  private static final List<String> QUICK_JVM =
      List.of(
          "-Xmx32m",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "-Xlog:disable");

  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC\\b");

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** The command line of one rank, if all of them run here. */
  List<String> rankLineOnThisHost() {
    return joined(List.of(java()), archive(), jvmLine(ranks), programLine());
  }

  /** The command line of one rank, which asks {@link RankOptions} on whichever host it starts. */
  List<String> rankLineOnAnyHost() {
    List<String> java = joined(List.of(java()), archive());
    List<String> ask =
        joined(
            java,
            QUICK_JVM,
            List.of("-cp", Program.ownPath(), RankOptions.class.getName()),
            usersOptions());
    // Options from the environment could start an agent twice, or print into the answer.
    String script =
        ("options=$(unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS; " + toShell(ask) + ")")
            + (" && exec " + toShell(java) + " $options \"$@\"");
    return joined(List.of("sh", "-c", script, "sh"), settings(), programLine());
  }

  /** The options for each of that many JVMs on this host. */
  List<String> jvmLine(int jvms) {
    return joined(RankOptions.of(jvms, usersOptions()), settings());
  }

  /** Our settings, and then the user's, which override them. */
  private List<String> settings() {
    List<String> users = usersOptions();
    List<String> line = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
    if (!COLLECTOR
        .matcher(users + " " + env.get("JAVA_TOOL_OPTIONS") + " " + env.get("JDK_JAVA_OPTIONS"))
        .find()) {
      line.addAll(List.of("-XX:+UseParallelGC", "-XX:+UseCondCardMark"));
    }
    return joined(line, users);
  }

  private List<String> usersOptions() {
    String variable = env.getOrDefault("TASKLIGHT_JAVA_OPTS", "").strip();
    return joined(variable.isEmpty() ? List.of() : List.of(variable.split("\\s+")), jvmOptions);
  }

  /** A host that lacks the archive, or has another JDK, just starts more slowly. */
  private static List<String> archive() {
    String archive = System.getProperty("tasklight.class.archive");
    return archive == null
        ? List.of()
        : List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off");
  }

  private List<String> programLine() {
    return joined(List.of("-cp", program.classPath(), program.mainClass()), program.args());
  }

  private static String toShell(List<String> words) {
    return new ProcessSpec("", Map.of(), words).toShell();
  }

  @SafeVarargs
  private static List<String> joined(List<String>... parts) {
    List<String> words = new ArrayList<>();
    for (List<String> part : parts) {
      words.addAll(part);
    }
    return words;
  }

  /** Whether one of the user's launcher options contains any of these words. */
  boolean tellsLauncher(String... words) {
    return launcherOptions.stream().anyMatch(option -> Stream.of(words).anyMatch(option::contains));
  }
}
