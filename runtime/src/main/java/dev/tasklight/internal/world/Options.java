package dev.tasklight.internal.world;

import dev.tasklight.comm.internal.transport.Environment;
import dev.tasklight.internal.diagnose.Watchdog;
import dev.tasklight.trace.internal.support.ProfileVariable;
import dev.tasklight.trace.internal.support.Quantities;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A rank's settings. An argument beats a system property, which beats the environment.
 *
 * @param profile the profile string, or {@code off}
 * @param backlog the budget for flow control, in bytes
 * @param args what is left for the program
 * @param refusal what is wrong with the settings, or empty. The rank joins all the same, so that
 *     all ranks refuse together.
 */
public record Options(
    String profile,
    OptionalInt threads,
    @Nullable String transport,
    boolean checked,
    Optional<Watchdog.Setting> watchdog,
    OptionalLong backlog,
    List<String> args,
    String refusal) {
  private static final int MOST_THREADS = 4096;

  /**
   * After a bare {@code --profile}, such a word is almost surely a profile string that lacks its
   * {@code =}.
   */
  private static final Pattern PROFILE_STRING =
      Pattern.compile("(trace|event-trace|report|runtime-report|counters|metadata)[(,].*|report");

  /** A value, and the words that say where it was given. */
  record Given(String origin, String value) {
    IllegalArgumentException refuse(String expected) {
      return new IllegalArgumentException(
          origin + " must be " + expected + ", not '" + value + "'");
    }
  }

  public static Options read(String[] args) {
    return read(args, Environment.of(ProfileVariable.ownEnvironment()));
  }

  static Options read(String[] args, Environment environment) {
    try {
      return read(args, System::getProperty, name -> environment.variable(name).orElse(null));
    } catch (IllegalArgumentException e) {
      return refusing(e);
    }
  }

  static Options refusing(IllegalArgumentException reason) {
    String refusal = String.valueOf(reason.getMessage());
    return new Options(
        "off",
        OptionalInt.of(1),
        null,
        false,
        Optional.empty(),
        OptionalLong.empty(),
        List.of(),
        refusal);
  }

  static Options read(
      String[] args,
      Function<String, @Nullable String> properties,
      Function<String, @Nullable String> environment) {
    List<String> rest = new ArrayList<>();
    Map<String, Given> arguments = scan(args, rest);
    Function<RankOption, Optional<Given>> setting =
        option -> {
          String property = option.property();
          String variable = option.variable();
          return Optional.ofNullable(arguments.get(option.argument()))
              .or(() -> given("-D" + property, properties.apply(property)))
              .or(
                  () ->
                      given(variable, environment.apply(variable)).filter(g -> !g.value.isEmpty()));
        };
    return new Options(
        setting.apply(RankOption.PROFILE).map(Given::value).orElse("off"),
        setting.apply(RankOption.THREADS).map(Options::threads).orElse(OptionalInt.empty()),
        setting.apply(RankOption.TRANSPORT).map(Given::value).orElse(null),
        setting.apply(RankOption.CHECKED).map(Options::flag).orElse(false),
        setting.apply(RankOption.WATCHDOG).flatMap(Options::watchdog),
        setting.apply(RankOption.BACKLOG).map(Options::size).orElse(OptionalLong.empty()),
        List.copyOf(rest),
        "");
  }

  /** Returns our options, and adds the other arguments to the list. */
  private static Map<String, Given> scan(String[] args, List<String> rest) {
    Map<String, Given> found = new HashMap<>();
    Iterator<String> words = Arrays.asList(args).iterator();
    String previous = "";
    while (words.hasNext()) {
      String word = words.next();
      if (previous.equals("--profile") && PROFILE_STRING.matcher(word).matches()) {
        throw new IllegalArgumentException(
            "write --profile=" + word + ", or put -- before the program's own arguments");
      }
      previous = word;
      int equals = word.indexOf('=');
      String option = equals < 0 ? word : word.substring(0, equals);
      if (word.equals("--")) {
        words.forEachRemaining(rest::add);
      } else if (!RankOption.isArgument(option)) {
        rest.add(word);
      } else {
        String value = equals < 0 ? valueAfter(option, words) : word.substring(equals + 1);
        found.put(option, new Given(option, value.strip()));
      }
    }
    return found;
  }

  private static String valueAfter(String option, Iterator<String> words) {
    if (option.equals("--profile")) {
      return "";
    } else if (!words.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value");
    }
    return words.next();
  }

  private static Optional<Given> given(String origin, @Nullable String value) {
    return Optional.ofNullable(value).map(text -> new Given(origin, text.strip()));
  }

  private static OptionalInt threads(Given given) {
    int threads = Quantities.count(given.value).orElse(0);
    if (threads < 1 || threads > MOST_THREADS) {
      throw given.refuse("a number of workers from 1 to " + MOST_THREADS);
    }
    return OptionalInt.of(threads);
  }

  private static Optional<Watchdog.Setting> watchdog(Given given) {
    if (given.value.equals("off")) {
      return Optional.empty();
    }
    String time = given.value.replaceFirst("\\s*,\\s*abort$", "");
    long timeoutNs = Quantities.timeNs(time).orElse(0);
    if (timeoutNs == 0) {
      throw given.refuse("a time such as 500ms, 30s, 5min or 1h, perhaps followed by ',abort'");
    }
    return Optional.of(
        new Watchdog.Setting(Duration.ofNanos(timeoutNs), !time.equals(given.value)));
  }

  private static OptionalLong size(Given given) {
    OptionalLong bytes = Quantities.bytes(given.value);
    if (bytes.orElse(0) < 1) {
      throw given.refuse("a size such as 512KiB, 64MiB or 2GiB");
    }
    return bytes;
  }

  private static boolean flag(Given given) {
    return switch (given.value.toLowerCase(Locale.ROOT)) {
      case "", "true", "1" -> true;
      case "false", "0" -> false;
      default -> throw given.refuse("true or false");
    };
  }
}
