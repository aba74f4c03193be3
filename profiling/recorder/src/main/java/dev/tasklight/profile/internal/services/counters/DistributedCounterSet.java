package dev.tasklight.profile.internal.services.counters;

import dev.tasklight.profile.CounterSet;
import dev.tasklight.profile.CounterValue;
import dev.tasklight.profile.internal.config.CounterQuery;
import dev.tasklight.profile.internal.record.BackgroundTimer;
import dev.tasklight.profile.internal.services.peers.Peers;
import dev.tasklight.profile.internal.services.peers.Request;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A set of counters across ranks. Each operation is one question to each rank, all at once. */
public final class DistributedCounterSet implements CounterSet {
  private record Member(int rank, CounterId id) {}

  private final Peers peers;
  private final BackgroundTimer timer;
  private final CounterReader reader;
  private final List<CounterQuery> queries;
  private final Map<CounterQuery.Plain, Set<Member>> members = new LinkedHashMap<>();
  private final Map<CounterQuery.Statistic, CounterSampler> samplers = new HashMap<>();

  DistributedCounterSet(
      Peers peers, BackgroundTimer timer, CounterReader reader, List<CounterQuery> queries) {
    this.peers = peers;
    this.timer = timer;
    this.reader = reader;
    this.queries = queries;
    queries.forEach(this::addLeaves);
  }

  public static CounterSet select(Peers peers, BackgroundTimer timer, String... patterns) {
    DistributedCounterSet set =
        new DistributedCounterSet(
            peers,
            timer,
            CounterReader.PROGRAM,
            Stream.of(patterns).map(CounterQuery::parse).toList());
    set.find(false);
    List<String> unknown = set.unmatched(plain -> plain.type().isLiteral());
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(unknown.get(0));
    }
    set.startSampling();
    return set;
  }

  @Override
  public synchronized List<CounterValue> read(boolean reset) {
    Map<Member, List<CounterValue>> values = new HashMap<>();
    Map<Integer, List<Member>> asked = byRank();
    ask(Request.READ_COUNTERS, asked, reset)
        .forEach(
            (rank, in) -> {
              for (Member member : asked.getOrDefault(rank, List.of())) {
                List<CounterValue> read = new ArrayList<>();
                for (int left = in.count(); left > 0; left--) {
                  read.add(
                      new CounterValue(
                          member.id().nameOn(rank),
                          in.text(),
                          CounterValue.Kind.valueOf(in.text()),
                          in.text(),
                          in.real()));
                }
                values.put(member, read);
              }
            });
    Map<CounterQuery, List<CounterValue>> statistics = new HashMap<>();
    samplers.forEach((query, sampler) -> statistics.put(query, sampler.read(reset)));
    return queries.stream()
        .flatMap(query -> evaluate(query, values, statistics).stream())
        .distinct()
        .toList();
  }

  @Override
  public synchronized void reinit(boolean reset) {
    find(false);
    ask(Request.REINIT_COUNTERS, byRank(), reset);
    samplers.values().forEach(sampler -> sampler.reinit(reset));
  }

  /** Adds the counters that the patterns now match. None ever goes away. */
  synchronized void find(boolean builtInOnly) {
    Map<Integer, FieldWriter> questions = new TreeMap<>();
    for (CounterQuery.Plain plain : members.keySet()) {
      for (int rank : ranksOf(plain)) {
        questions
            .computeIfAbsent(rank, r -> new FieldWriter().flag(builtInOnly))
            .text(plain.type().pattern())
            .text(plain.instance().pattern());
      }
    }
    Map<Integer, FieldReader> answers = peers.askEach(Request.FIND_COUNTERS, questions);
    members.forEach(
        (plain, found) -> {
          for (int rank : ranksOf(plain)) {
            FieldReader in = Objects.requireNonNull(answers.get(rank));
            CounterId.readList(in).forEach(id -> found.add(new Member(rank, id)));
          }
        });
    samplers.values().forEach(sampler -> sampler.base.find(builtInOnly));
  }

  /** A sentence for each of the chosen patterns that matches nothing. */
  synchronized List<String> unmatched(Predicate<CounterQuery.Plain> chosen) {
    List<String> sentences = new ArrayList<>();
    members.forEach(
        (plain, found) -> {
          if (found.isEmpty() && chosen.test(plain)) {
            sentences.add(NoMatchHint.explain(plain, allOn(ranksOf(plain)[0])));
          }
        });
    samplers.values().forEach(sampler -> sentences.addAll(sampler.base.unmatched(chosen)));
    return sentences;
  }

  void startSampling() {
    samplers.values().forEach(sampler -> sampler.start(timer));
  }

  private List<CounterId> allOn(int rank) {
    FieldWriter everything = new FieldWriter().flag(false).text("*").text("*");
    return CounterId.readList(peers.ask(rank, Request.FIND_COUNTERS, everything));
  }

  private void addLeaves(CounterQuery query) {
    query.checkRanks(peers.ranks());
    if (query instanceof CounterQuery.Plain plain) {
      members.put(plain, new LinkedHashSet<>());
    } else if (query instanceof CounterQuery.Statistic statistic) {
      DistributedCounterSet base =
          new DistributedCounterSet(
              peers, timer, CounterReader.OBSERVER, List.of(statistic.base()));
      samplers.put(statistic, new CounterSampler(statistic, base));
    } else if (query instanceof CounterQuery.Arithmetic arithmetic) {
      arithmetic.operands().forEach(this::addLeaves);
    }
  }

  private int[] ranksOf(CounterQuery.Plain plain) {
    return switch (plain.rank()) {
      case CounterQuery.ANY_RANK -> IntStream.range(0, peers.ranks()).toArray();
      case CounterQuery.OWN_RANK -> new int[] {peers.rank()};
      default -> new int[] {plain.rank()};
    };
  }

  /** A counter that two patterns match is read once, or the second would see the first's reset. */
  private Map<Integer, List<Member>> byRank() {
    return members.values().stream()
        .flatMap(Set::stream)
        .distinct()
        .collect(Collectors.groupingBy(Member::rank));
  }

  private Map<Integer, FieldReader> ask(
      Request request, Map<Integer, List<Member>> asked, boolean reset) {
    Map<Integer, FieldWriter> questions = new TreeMap<>();
    asked.forEach(
        (rank, some) -> {
          FieldWriter out = new FieldWriter().text(reader.name()).flag(reset);
          some.forEach(member -> member.id().writeTo(out));
          questions.put(rank, out);
        });
    return peers.askEach(request, questions);
  }

  private List<CounterValue> evaluate(
      CounterQuery query,
      Map<Member, List<CounterValue>> values,
      Map<CounterQuery, List<CounterValue>> statistics) {
    if (query instanceof CounterQuery.Plain plain) {
      return members.getOrDefault(plain, Set.of()).stream()
          .sorted(Comparator.comparingInt(Member::rank))
          .flatMap(member -> values.getOrDefault(member, List.of()).stream())
          .toList();
    }
    if (query instanceof CounterQuery.Arithmetic arithmetic) {
      return arithmetic.fold(
          arithmetic.operands().stream()
              .flatMap(operand -> evaluate(operand, values, statistics).stream())
              .toList());
    }
    return statistics.getOrDefault(query, List.of());
  }
}
