package dev.tasklight.profile.internal.services.counters;

import dev.tasklight.profile.internal.config.CounterQuery;
import dev.tasklight.profile.internal.config.Glob;
import dev.tasklight.profile.internal.control.CounterType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The counters of one rank. Built-in ones are made only when someone looks for counters. */
public final class CounterRegistry {
  private static final Pattern USER_NAME = Pattern.compile("/[^/{}@*?\\[\\],]+/[^{}@*?\\[\\],]+");

  private final Map<CounterId, CounterSource> builtIn = new LinkedHashMap<>();
  private final Map<CounterId, CounterSource> registered = new LinkedHashMap<>();
  private final List<Consumer<CounterRegistry>> providers = new CopyOnWriteArrayList<>();

  /** Adds something that offers built-in counters, and is asked to again at every search. */
  public void addProvider(Consumer<CounterRegistry> provider) {
    providers.add(provider);
  }

  public synchronized void register(String name, CounterSource source) {
    if (!USER_NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'"
              + name
              + "' is not a counter name of the form /object/counter, without any of {}@*?[],");
    }
    if (name.startsWith("/statistics/")
        || name.startsWith("/arithmetics/")
        || Stream.of(CounterType.values()).anyMatch(type -> new Glob(type.path).matches(name))) {
      throw new IllegalArgumentException("'" + name + "' is the name of a built-in counter");
    }
    registered.put(new CounterId(name, CounterQuery.TOTAL), source);
  }

  /** Takes over what the program registered before it had a rank. */
  public void inherit(CounterRegistry earlier) {
    Map<CounterId, CounterSource> inherited;
    synchronized (earlier) {
      inherited = new LinkedHashMap<>(earlier.registered);
    }
    synchronized (this) {
      registered.putAll(inherited);
    }
  }

  public void offer(CounterType type, LongSupplier total) {
    offer(
        type.path,
        CounterQuery.TOTAL,
        CounterSource.of(type.kind, type.unit, () -> (double) total.getAsLong()));
  }

  /** Offers a counter for each worker or peer, and their total. {@code name} replaces a star. */
  public void offerEach(CounterType type, String name, int instances, IntToLongFunction of) {
    String path = type.path.replace("*", name);
    DoubleSupplier total = () -> (double) IntStream.range(0, instances).mapToLong(of).sum();
    offer(path, CounterQuery.TOTAL, CounterSource.of(type.kind, type.unit, total));
    for (int i = 0; i < instances; i++) {
      int instance = i;
      offer(
          path,
          type.instances + "#" + i,
          CounterSource.of(type.kind, type.unit, () -> (double) of.applyAsLong(instance)));
    }
  }

  public synchronized void offer(String path, String instance, CounterSource source) {
    builtIn.putIfAbsent(new CounterId(path, instance), source);
  }

  /** A built-in total, as the program would read it had it never reset it; 0 if there is none. */
  public long total(CounterType type) {
    CounterSource source = find(new CounterId(type.path, CounterQuery.TOTAL));
    return source == null
        ? 0
        : (long) source.read("", CounterReader.OBSERVER, false).get(0).value();
  }

  /** Lets the providers offer what is new. */
  public void refresh() {
    providers.forEach(provider -> provider.accept(this));
  }

  synchronized List<CounterId> ids(boolean builtInOnly) {
    return Stream.concat(
            builtIn.keySet().stream(), builtInOnly ? Stream.empty() : registered.keySet().stream())
        .toList();
  }

  synchronized @Nullable CounterSource find(CounterId id) {
    return builtIn.getOrDefault(id, registered.get(id));
  }
}
