package dev.tasklight.profile.internal.record;

import dev.tasklight.profile.internal.config.Item;
import dev.tasklight.profile.internal.config.ItemParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes secrets out of text before it is recorded, since traces get passed around. A secret is
 * found by {@linkplain SecretNames its name}, or by its place in a URL. It is then remembered, so
 * that it is also found where it has no name, as in the message of an exception. Thread-safe.
 */
final class Secrets {
  private static final String HIDDEN = "***";

  /** A shorter value would be found by chance in any text. */
  private static final int SHORTEST_REMEMBERED = 6;

  /** Bounds the memory of a program that keeps renewing a token. */
  private static final int MOST_REMEMBERED = 1024;

  /** The start of {@code name=value}, {@code "name": value} or {@code --name value}. */
  private static final Pattern NAME_BEFORE_VALUE =
      Pattern.compile("(?<![\\w.-])(?:[\\w.-]++[\"']?\\s*+[=:]\\s*+|-[\\w.-]++,?\\s++)");

  /** What precedes the host in {@code scheme://user:password@host}, or in JDBC's Oracle form. */
  private static final Pattern USER_INFO =
      Pattern.compile("(?<=://)(?:[^/\\s:]*+:\\S{0,1024}|[^/\\s]+)(?=@)|(?<=:thin:)\\S+(?=@)");

  /** In prose, only an equals sign shows a setting, and its value ends with the word. */
  private static final Pattern SETTING = Pattern.compile("(?<![\\w.-])([\\w.-]++)=");

  private static final Pattern OPTION = Pattern.compile("-[\\w.-]+");

  /** Longest first, so that no secret is left in part because it contains another. */
  private volatile String[] known = {};

  /** The environment and the JVM's options are not recorded, but a program may quote them. */
  void learnFrom(List<String> args) {
    inArguments(args);
    System.getenv().entrySet().stream()
        .filter(variable -> !variable.getKey().equals("PWD"))
        .forEach(variable -> inValue(variable.getKey(), variable.getValue()));
    System.getProperties().stringPropertyNames().stream()
        .filter(SecretNames::matches)
        .forEach(name -> hide(System.getProperty(name, "")));
  }

  /** Whether this word is an option whose value, the next word, is a secret. */
  private static boolean isSecretOption(String word) {
    return OPTION.matcher(word).matches() && SecretNames.matches(word);
  }

  List<String> inArguments(List<String> args) {
    List<String> shown = new ArrayList<>();
    String previous = "";
    for (String word : args) {
      shown.add(isSecretOption(previous) ? hide(word) : inSettings(word));
      previous = word;
    }
    return shown.stream().map(this::withoutKnown).toList();
  }

  String inValue(String name, String value) {
    return SecretNames.matches(name) ? hide(value) : inSettings(withoutKnown(value));
  }

  /** For a region's value, where plain text must cost no allocation. */
  String inRegionValue(String name, String value) {
    return SecretNames.matches(name) ? HIDDEN : inSettings(withoutKnown(value));
  }

  /** For a string that has been parsed before. Its punctuation stays as it was typed. */
  String inProfile(String text) {
    StringBuilder shown = new StringBuilder(text);
    hideValues(ItemParser.parse(text), shown);
    return shown.toString();
  }

  /** For prose and stack traces, where a word before a colon is not the name of a setting. */
  String inMessage(String text) {
    String prose = inUrls(withoutKnown(text));
    StringBuilder shown = new StringBuilder();
    Matcher setting = SETTING.matcher(prose);
    int copied = 0;
    while (setting.find()) {
      if (setting.start() >= copied && SecretNames.matches(setting.group(1))) {
        shown.append(prose, copied, setting.end()).append(HIDDEN);
        copied = setting.end();
        while (copied < prose.length() && !Character.isWhitespace(prose.charAt(copied))) {
          copied++;
        }
      }
    }
    return withoutKnown(shown.append(prose, copied, prose.length()).toString());
  }

  /** Allocates nothing if the text has no secret. */
  String withoutKnown(String text) {
    String shown = text;
    for (String secret : known) {
      if (shown.contains(secret)) {
        shown = without(secret, shown);
      }
    }
    return shown;
  }

  /** A number is not hidden inside a longer one, which would then read as a wrong value. */
  private static String without(String secret, String text) {
    return secret.chars().allMatch(Character::isDigit)
        ? text.replaceAll("(?<!\\d)" + secret + "(?!\\d)", HIDDEN)
        : text.replace(secret, HIDDEN);
  }

  /** Nothing shows where a value inside a longer text ends, so all the rest of the text goes. */
  private String inSettings(String text) {
    if (!text.contains("=")
        && !text.contains(":")
        && !text.contains(" -")
        && !text.contains("[-")
        && !text.startsWith("-")) {
      return text;
    }
    String shown = inUrls(text);
    Matcher name = NAME_BEFORE_VALUE.matcher(shown);
    while (name.find()) {
      if (SecretNames.matches(name.group())) {
        return shown.substring(0, name.end()) + hide(shown.substring(name.end()));
      }
    }
    return shown;
  }

  private String inUrls(String text) {
    return USER_INFO
        .matcher(text)
        .replaceAll(user -> hide(user.group().substring(user.group().indexOf(':') + 1)));
  }

  /** Goes from the last item to the first, so that the positions of the others stay right. */
  private void hideValues(List<Item> items, StringBuilder text) {
    for (int i = items.size() - 1; i >= 0; i--) {
      Item item = items.get(i);
      hideValues(item.options(), text);
      String value = item.value();
      if (value != null) {
        int at = text.indexOf(value, item.valueAt());
        text.replace(at, at + value.length(), inValue(item.name(), value));
      }
    }
  }

  private String hide(String secret) {
    if (secret.length() >= SHORTEST_REMEMBERED && known.length < MOST_REMEMBERED) {
      remember(secret);
    }
    return HIDDEN;
  }

  private synchronized void remember(String secret) {
    if (!Arrays.asList(known).contains(secret)) {
      String[] more = Arrays.copyOf(known, known.length + 1);
      more[known.length] = secret;
      Arrays.sort(more, Comparator.comparingInt(String::length).reversed());
      known = more;
    }
  }
}
