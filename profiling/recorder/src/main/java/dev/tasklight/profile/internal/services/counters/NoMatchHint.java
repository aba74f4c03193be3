package dev.tasklight.profile.internal.services.counters;

import dev.tasklight.profile.internal.config.CounterQuery;
import dev.tasklight.profile.internal.control.CounterType;
import dev.tasklight.trace.internal.support.Spelling;
import dev.tasklight.trace.internal.support.UserText;
import java.util.List;
import java.util.Optional;

/** Says why a counter's name matches nothing, given the counters that its rank does have. */
final class NoMatchHint {
  private NoMatchHint() {}

  static String explain(CounterQuery.Plain query, List<CounterId> existing) {
    return "no counter matches " + UserText.quote(query.text()) + "; " + hint(query, existing);
  }

  private static String hint(CounterQuery.Plain query, List<CounterId> existing) {
    List<String> types = existing.stream().map(CounterId::type).distinct().toList();
    Optional<String> rightType = types.stream().filter(query.type()::matches).findFirst();
    if (rightType.isPresent()) {
      return "the instances of " + rightType.get() + " are " + instances(rightType.get(), existing);
    }
    String typed = query.type().pattern();
    for (CounterType family : List.of(CounterType.TASKS, CounterType.USER)) {
      String prefix = family.path.replace("*", "");
      if (typed.startsWith(prefix)) {
        return hintWithin(prefix, query, types);
      }
    }
    return Spelling.nearest(typed, types)
        .map(type -> didYouMean(query, type))
        .orElse("`tasklight counters` lists the built-in ones");
  }

  /** The program's own name follows the prefix, and only that is worth comparing. */
  private static String hintWithin(String prefix, CounterQuery.Plain query, List<String> types) {
    List<String> names =
        types.stream()
            .filter(type -> type.startsWith(prefix))
            .map(type -> type.substring(prefix.length()))
            .toList();
    return Spelling.nearest(query.type().pattern().substring(prefix.length()), names)
        .map(name -> didYouMean(query, prefix + name))
        .orElse(
            prefix
                + "NAME exists once the program has named that Counter, or started that template's graph");
  }

  /** Keeps the braces that were typed, so that the suggestion can be pasted. */
  private static String didYouMean(CounterQuery.Plain query, String type) {
    String text = query.text();
    int open = text.indexOf('{');
    String braces = open < 0 ? "" : text.substring(open, text.indexOf('}', open) + 1);
    return "did you mean "
        + UserText.quote(new StringBuilder(type).insert(type.indexOf('/', 1), braces).toString())
        + "?";
  }

  /** The total comes first, and the numbered ones in order. */
  private static String instances(String type, List<CounterId> existing) {
    List<String> all =
        existing.stream().filter(id -> id.type().equals(type)).map(CounterId::instance).toList();
    return all.size() <= 2
        ? String.join(", ", all)
        : all.get(0) + ", " + all.get(1) + " to " + all.get(all.size() - 1);
  }
}
