package dev.tasklight.cli.internal;

import dev.tasklight.profile.internal.config.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.TypeConversionException;

/** Reads one of an enum's constants. A mistake is answered in the lower case that the help uses. */
final class Choice {
  private Choice() {}

  static <E extends Enum<E>> E of(String what, String word, E[] constants) {
    List<String> names = Stream.of(constants).map(each -> lowerCase(each.name())).toList();
    int chosen = names.indexOf(lowerCase(word));
    if (chosen < 0) {
      throw new TypeConversionException(Spelling.unknown(what, word, names));
    }
    return constants[chosen];
  }

  private static String lowerCase(String word) {
    return word.toLowerCase(Locale.ROOT);
  }
}
