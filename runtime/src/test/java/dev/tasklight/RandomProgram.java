package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.RandomDag.Arc;
import dev.tasklight.RandomDag.Kind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/**
 * One rank's program for a {@link RandomDag}. A value is an array with its number at both ends.
 * Bodies and folds write on what they own, so a value that is wrongly shared spoils a result.
 */
final class RandomProgram {
  /** Too wide to pack, so it is matched by hash and by content. */
  record Wide(int id, String name, long[] path) {}

  record Narrow(int id) {}

  private final RandomDag dag;
  private final World world;
  private final Graph graph;
  private final Gate gate;
  private final Sink<Integer, Long> results;
  private final AtomicIntegerArray timesRun;
  private final List<Family<?>> families = new ArrayList<>();

  RandomProgram(RandomDag dag, World world, AtomicIntegerArray timesRun) {
    this.dag = dag;
    this.world = world;
    this.timesRun = timesRun;
    graph = world.graph("random");
    gate = graph.gate("gate");
    results = graph.sink("results", Integer.class, Codecs.LONG);
    while (families.size() < RandomDag.TEMPLATES) {
      families.add(
          dag.choice(families.size(), 2, 2) == 0
              ? new Family<>(Narrow.class, Narrow::new, Narrow::id)
              : new Family<>(Wide.class, id -> new Wide(id, "n" + id, new long[] {id}), Wide::id));
    }
    families.forEach(Family::wire);
  }

  void run(int epochs) {
    try (Run run = graph.start()) {
      for (int epoch = 1; epoch <= epochs; epoch++) {
        for (int task = 0; task < dag.tasks; task++) {
          if (dag.choice(task, 3, world.ranks()) == world.rank()) {
            families.get(dag.templateOf(task)).seed(run, task);
          }
        }
        gate.release(0);
        run.fence();
        for (int task = 0; task < dag.tasks; task++) {
          // Another rank may be into the next epoch, but none can still be in this one.
          assertThat(timesRun.get(task)).isBetween(epoch, Math.min(epochs, epoch + 1));
        }
        Map<Integer, Long> all = run.gather(results, 0);
        assertThat(all).hasSize(world.rank() == 0 ? dag.tasks : 0);
        all.forEach(
            (task, result) -> assertThat(result).as("task %d", task).isEqualTo(dag.result(task)));
      }
    }
  }

  private static long[] wrap(long number, int length) {
    long[] value = new long[length];
    value[0] = number;
    value[length - 1] = number;
    return value;
  }

  private static long unwrap(long[] value) {
    assertThat(value[value.length - 1])
        .as("a value that nobody has written on")
        .isEqualTo(value[0]);
    return value[0];
  }

  private static long consume(long[] owned) {
    long number = unwrap(owned);
    owned[0] = ~number;
    return number;
  }

  private static long[] add(long[] sum, long[] term) {
    sum[0] = unwrap(sum) + unwrap(term);
    sum[sum.length - 1] = sum[0];
    return sum;
  }

  /** A template, its inputs, and its edges to the inputs of all templates. */
  @SuppressWarnings("unchecked")
  private final class Family<K> {
    private final int index = families.size();
    private final List<Kind> kinds = dag.inputsOfTemplate.get(index);
    private final Template<K> template;
    private final IntFunction<K> keyOf;
    private final ToIntFunction<K> idOf;
    private final List<Object> inputs = new ArrayList<>();
    private final Map<Object, Edge<Object, Object>> edges = new IdentityHashMap<>();

    Family(Class<K> keyType, IntFunction<K> keyOf, ToIntFunction<K> idOf) {
      this.keyOf = keyOf;
      this.idOf = idOf;
      template = graph.template("t" + index, keyType);
      switch (dag.choice(index, 4, 5)) {
        case 0 -> template.keymap(k -> dag.choice(idOf.applyAsInt(k), 5, world.ranks()));
        case 1 -> template.priority(k -> dag.choice(idOf.applyAsInt(k), 6, 5) - 2);
        case 2 -> template.limit(1);
        case 3 -> template.constrain(gate, k -> 0);
        default -> {}
      }
      kinds.forEach(kind -> inputs.add(declare(kind, inputs.size())));
    }

    private Object declare(Kind kind, int input) {
      String name = "in" + input;
      ToIntFunction<K> count = k -> dag.arcsInto(idOf.applyAsInt(k), input).size();
      return switch (kind) {
        case READS -> template.reads(name, Codecs.LONGS);
        case TAKES -> template.takes(name, Codecs.LONGS);
        case GATHERS -> template.gathers(name, Codecs.LONGS, count);
        case AWAITS_ONE -> template.awaits(name);
        case AWAITS_SOME -> template.awaits(name, count::applyAsInt);
        case FOLDS -> template.reduces(name, Codecs.LONGS, RandomProgram::add, count::applyAsInt);
        case FOLDS_EXPECTED, FOLDS_FINISHED ->
            template.reduces(name, Codecs.LONGS, RandomProgram::add);
        case PULLS -> pull(name, input);
        case PULLS_LAZILY -> pull(name, input).lazily();
      };
    }

    private Pull<long[]> pull(String name, int input) {
      return template.pulls(
          name,
          Codecs.LONGS,
          k -> dag.choice(idOf.applyAsInt(k), 7, world.ranks()),
          k -> {
            assertThat(world.rank()).isEqualTo(dag.choice(idOf.applyAsInt(k), 7, world.ranks()));
            return wrap(RandomDag.pulled(idOf.applyAsInt(k), input), 2);
          });
    }

    void wire() {
      for (Family<?> family : families) {
        family.inputs.stream()
            .filter(Target.class::isInstance)
            .forEach(input -> edges.put(input, template.edgeTo((Target<Object, Object>) input)));
      }
      Edge<Integer, Long> report = template.edgeTo(results);
      template.body(
          (key, t) -> {
            int task = idOf.applyAsInt(key);
            long result = task;
            for (int input = 0; input < kinds.size(); input++) {
              result = absorb(result, input, t);
            }
            report.send(t, task, result);
            int length = dag.choice(task, 8, 30) == 0 ? 20_000 : 2;
            send(task, t, dag.forwards(task) ? single(0).get(t) : wrap(result, length));
            timesRun.incrementAndGet(task);
          });
    }

    private Input<K, long[]> single(int input) {
      return (Input<K, long[]>) inputs.get(input);
    }

    private long absorb(long hash, int input, Task t) {
      return switch (kinds.get(input)) {
        case READS -> RandomDag.absorb(hash, unwrap(single(input).get(t)));
        case GATHERS ->
            ((Gather<K, long[]>) inputs.get(input))
                .get(t).stream().mapToLong(RandomProgram::unwrap).reduce(hash, RandomDag::absorb);
        case PULLS, PULLS_LAZILY ->
            RandomDag.absorb(hash, unwrap(((Pull<long[]>) inputs.get(input)).get(t)));
        case AWAITS_ONE, AWAITS_SOME -> hash;
        default -> RandomDag.absorb(hash, consume(single(input).orElse(t, new long[2])));
      };
    }

    private void send(int task, Task t, long[] value) {
      boolean reusesBuffer = task > 1 && !dag.forwards(task) && dag.choice(task, 9, 4) == 0;
      for (Arc arc : dag.arcsFrom(task)) {
        Family<?> to = families.get(dag.templateOf(arc.to()));
        Edge<Object, Object> edge = edges.get(to.inputs.get(arc.input()));
        Object key = to.keyOf.apply(arc.to());
        switch (dag.kindOf(arc)) {
          case AWAITS_ONE, AWAITS_SOME -> edge.signal(t, key);
          case GATHERS -> edge.send(t, key, arc.slot(), reusesBuffer ? value.clone() : value);
          default -> {
            if (reusesBuffer) {
              edge.share(t, key, value);
              t.flush();
            } else {
              edge.send(t, key, value);
            }
          }
        }
        if (dag.kindOf(arc) == Kind.FOLDS_FINISHED
            && arc.slot() == dag.arcsInto(arc.to(), arc.input()).size() - 1) {
          edge.finish(t, key);
        }
      }
      if (reusesBuffer) {
        consume(value);
      }
    }

    void seed(Run run, int task) {
      K key = keyOf.apply(task);
      if (dag.needsInvoking(task)) {
        run.invoke(template, key);
      }
      for (int input = 0; input < kinds.size(); input++) {
        List<Arc> arcs = dag.arcsInto(task, input);
        List<Arc> seeded = arcs.stream().filter(arc -> arc.from() == RandomDag.SEED).toList();
        seeded.forEach(arc -> seed(run, key, arc));
        if (kinds.get(input) == Kind.FOLDS_EXPECTED
            || (kinds.get(input) == Kind.FOLDS_FINISHED && !seeded.isEmpty())) {
          run.expect(single(input), key, arcs.size());
        }
      }
    }

    private void seed(Run run, K key, Arc arc) {
      long[] value = wrap(dag.valueOn(arc), 2);
      Object input = inputs.get(arc.input());
      switch (dag.kindOf(arc)) {
        case AWAITS_ONE, AWAITS_SOME -> run.signal((Target<K, Void>) input, key);
        case GATHERS -> run.seed((Target<K, long[]>) input, key, arc.slot(), value);
        default -> run.seed((Target<K, long[]>) input, key, value);
      }
      consume(value);
    }
  }
}
