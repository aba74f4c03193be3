package dev.tasklight;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** A seeded DAG over templates with inputs of every kind, and its sequential evaluation. */
final class RandomDag {
  enum Kind {
    READS,
    TAKES,
    GATHERS,
    AWAITS_ONE,
    AWAITS_SOME,
    FOLDS,
    FOLDS_EXPECTED,
    FOLDS_FINISHED,
    PULLS,
    PULLS_LAZILY
  }

  static final int SEED = -1;
  static final int TEMPLATES = 6;

  /** One value or signal into a task's input. */
  record Arc(int from, int to, int input, int slot) {}

  final List<List<Kind>> inputsOfTemplate = new ArrayList<>();
  final int tasks;
  private final long seed;
  private final List<List<Arc>> arcsInto = new ArrayList<>();
  private final Map<Integer, List<Arc>> arcsFrom = new HashMap<>();
  private final long[] results;

  RandomDag(long seed, int tasks) {
    this.seed = seed;
    this.tasks = tasks;
    Random random = new Random(seed);
    List<Kind> deck = new ArrayList<>(List.of(Kind.values()));
    Collections.shuffle(deck, random);
    // Every kind occurs, and so do the two shapes that matching treats specially.
    inputsOfTemplate.add(List.of(random.nextBoolean() ? Kind.READS : Kind.TAKES));
    inputsOfTemplate.add(List.of(Kind.TAKES, Kind.READS, Kind.TAKES));
    for (int[] hand : new int[][] {{0, 1}, {1, 3}, {3, 6}, {6, 10}}) {
      inputsOfTemplate.add(deck.subList(hand[0], hand[1]));
    }
    results = new long[tasks];
    for (int task = 0; task < tasks; task++) {
      arcsInto.add(new ArrayList<>());
      for (int input = 0; input < inputsOf(task).size(); input++) {
        connect(task, input, random);
      }
      results[task] = evaluate(task);
    }
  }

  /** A number below the bound that depends only on the graph, the task and the purpose. */
  int choice(int task, int purpose, int bound) {
    return new SplittableRandom(seed ^ (task * 1_000_003L + purpose) << 20).nextInt(bound);
  }

  int templateOf(int task) {
    return choice(task, 0, TEMPLATES);
  }

  List<Kind> inputsOf(int task) {
    return inputsOfTemplate.get(templateOf(task));
  }

  List<Arc> arcsInto(int task, int input) {
    return arcsInto.get(task).stream().filter(arc -> arc.input() == input).toList();
  }

  List<Arc> arcsFrom(int task) {
    return arcsFrom.getOrDefault(task, List.of());
  }

  Kind kindOf(Arc arc) {
    return inputsOf(arc.to()).get(arc.input());
  }

  boolean needsInvoking(int task) {
    return arcsInto.get(task).isEmpty() && !inputsOf(task).contains(Kind.FOLDS_EXPECTED);
  }

  /** Whether the task sends on its first input, or a part of it, and no value of its own. */
  boolean forwards(int task) {
    return switch (inputsOf(task).get(0)) {
      case READS, PULLS, PULLS_LAZILY -> choice(task, 1, 2) == 0;
      case GATHERS -> choice(task, 1, 2) == 0 && !arcsInto(task, 0).isEmpty();
      default -> false;
    };
  }

  long result(int task) {
    return results[task];
  }

  long valueOn(Arc arc) {
    if (arc.from() == SEED) {
      return arc.hashCode();
    } else if (!forwards(arc.from())) {
      return results[arc.from()];
    }
    List<Arc> forwarded = arcsInto(arc.from(), 0);
    return forwarded.isEmpty() ? pulled(arc.from(), 0) : valueOn(forwarded.get(0));
  }

  static long pulled(int task, int input) {
    return 7L * task + input;
  }

  static long absorb(long hash, long value) {
    return (hash + value) * 0x9E3779B97F4A7C15L + 1;
  }

  private void connect(int task, int input, Random random) {
    Kind kind = inputsOf(task).get(input);
    int count =
        switch (kind) {
          case READS, TAKES, AWAITS_ONE -> 1;
          case PULLS, PULLS_LAZILY -> 0;
          case FOLDS_FINISHED -> 1 + random.nextInt(3);
          default -> random.nextInt(5);
        };
    int from = SEED;
    for (int slot = 0; slot < count; slot++) {
      if (slot == 0 || kind != Kind.FOLDS_FINISHED) {
        from = producerFor(task, random);
      }
      Arc arc = new Arc(from, task, input, slot);
      arcsInto.get(task).add(arc);
      arcsFrom.computeIfAbsent(from, f -> new ArrayList<>()).add(arc);
    }
  }

  /** Mostly a recent task, for depth; often one of the first two, for wide broadcasts. */
  private static int producerFor(int task, Random random) {
    int dice = random.nextInt(10);
    if (task == 0 || dice == 0) {
      return SEED;
    }
    return dice < 4
        ? random.nextInt(Math.min(task, 2))
        : task - 1 - random.nextInt(Math.min(task, 40));
  }

  private long evaluate(int task) {
    long hash = task;
    for (int input = 0; input < inputsOf(task).size(); input++) {
      long[] values = arcsInto(task, input).stream().mapToLong(this::valueOn).toArray();
      hash =
          switch (inputsOf(task).get(input)) {
            case READS, TAKES, GATHERS -> LongStream.of(values).reduce(hash, RandomDag::absorb);
            case FOLDS, FOLDS_EXPECTED, FOLDS_FINISHED -> absorb(hash, LongStream.of(values).sum());
            case PULLS, PULLS_LAZILY -> absorb(hash, pulled(task, input));
            case AWAITS_ONE, AWAITS_SOME -> hash;
          };
    }
    return hash;
  }
}
