package dev.tasklight.analysis.internal.view;

import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.trace.KeyField;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One thing that a name must hold to match a search, in any case. It means here what it does in
 * {@code search.js}.
 */
final class SearchTerm {
  private static final Pattern INTEGER_FIELD = Pattern.compile("(\\w+)=(-?\\d{1,18})");
  private static final Pattern PART_OF_AN_INTEGER = Pattern.compile("[-\\d]");

  private final String text;
  private final boolean whole;
  private final Pattern pattern;

  /**
   * Takes a term as the page sends it: {@code ~} and any text, or {@code =} and a whole field of a
   * key, so that {@code =m=1} matches neither m=12 nor km=1.
   */
  SearchTerm(String sent) {
    whole = sent.startsWith("=");
    if (!whole && !sent.startsWith("~")) {
      throw new BadRequestException("a term of a search begins with ~ or =");
    }
    text = sent.substring(1);
    pattern =
        Pattern.compile(
            whole ? "(?<!\\w)" + Pattern.quote(text) + "(?![\\w.])" : Pattern.quote(text),
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  boolean isIn(String name) {
    return pattern.matcher(name).find();
  }

  /** A test that fails only for those ranges of a template's keys in which no task can match. */
  Predicate<KeyRange> mayMatch(String label, List<KeyField> fields) {
    Matcher field = INTEGER_FIELD.matcher(text);
    boolean onlyFieldsHaveValues =
        !label.contains("=")
            && fields.stream().noneMatch(each -> each.type() == KeyField.Type.STRING);
    if (whole && onlyFieldsHaveValues && field.matches()) {
      return mayHold(fields, field.group(1), Long.parseLong(field.group(2)));
    }
    if (fields.stream().allMatch(each -> each.type() == KeyField.Type.INTEGER)
        && !PART_OF_AN_INTEGER.matcher(text).find()) {
      // The names of these tasks differ only in their numbers, so any one stands for all.
      String key =
          fields.stream().map(each -> each.name() + "=0").collect(Collectors.joining(", "));
      boolean matches = isIn(label + "(" + key + ")");
      return range -> matches;
    }
    return range -> true;
  }

  private Predicate<KeyRange> mayHold(List<KeyField> fields, String name, long value) {
    Predicate<KeyRange> any = range -> false;
    for (int i = 0; i < fields.size(); i++) {
      int place = i;
      if (isIn(fields.get(i).name() + text.substring(name.length()))) {
        boolean isInteger = fields.get(i).type() == KeyField.Type.INTEGER;
        any =
            any.or(
                range -> !isInteger || (range.least[place] <= value && value <= range.most[place]));
      }
    }
    return any;
  }
}
