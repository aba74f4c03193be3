package dev.tasklight.examples.internal;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Looks at a program's arguments before there is a world, whose start would make a trace and move
 * an earlier one aside. It prints nothing: only a world can do that once for the whole job.
 */
final class Preflight {
  private Preflight() {}

  /** The arguments as they are, or with profiling off if the program is not going to start. */
  static String[] argumentsForWorld(Function<Options, Program> constructor, String[] args) {
    List<String> all = new ArrayList<>(List.of(args));
    int end = all.contains("--") ? all.indexOf("--") : all.size();
    List<String> own = new ArrayList<>();
    int at = 0;
    while (at < end) {
      String word = all.get(at);
      if (!word.matches("(?s)--(profile|threads|transport)(=.*)?")) {
        own.add(word);
      }
      at += word.equals("--threads") || word.equals("--transport") ? 2 : 1;
    }
    own.addAll(all.subList(end, all.size()));
    // If an option of the world's lacks its value, the world refuses that before it profiles.
    if (at == end && !wouldStart(constructor, new Options(own.toArray(String[]::new)))) {
      all.add(end, "--profile=off");
    }
    return all.toArray(String[]::new);
  }

  private static boolean wouldStart(Function<Options, Program> constructor, Options options) {
    try {
      Program program = constructor.apply(options);
      options.rejectTheRest();
      return !options.wantsHelp() && program.inputFile().map(Preflight::isReadable).orElse(true);
    } catch (BadInputException e) {
      return false;
    }
  }

  /** It is not opened, since a pipe can be read only once. */
  private static boolean isReadable(String name) {
    File file = new File(name);
    return file.canRead() && !file.isDirectory();
  }
}
