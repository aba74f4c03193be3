package dev.tasklight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.RandomDag.Arc;
import dev.tasklight.RandomDag.Kind;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.LongStream;

/**
 * One rank's program for a {@link RandomDag}. A value holds arrays, in its input's {@link
 * RandomForm}, that have its number at both ends. Bodies and folds write on what they own, so a
 * value that is wrongly shared spoils a result.
 */
final class RandomProgram {
  /** Too wide to pack, so it is matched by hash and by content. */
  record Wide(int id, String name, long[] path) {}

  record Narrow(int id) {}

  /** The JDK's timer thread, where asynchronous tasks do their work. */
  private static final Executor OTHER_THREAD =
      CompletableFuture.delayedExecutor(0, TimeUnit.SECONDS, Runnable::run);

  private final RandomDag dag;
  private final World world;
  private final Graph graph;
  private final Gate gate;
  private final Sink<Integer, Long> results;
  private final AtomicIntegerArray timesRun;
  private final List<Family<?>> families = new ArrayList<>();

  private final List<RandomForm<?>> forms;

  /** The task that is to throw, if any. */
  private volatile int doomed = -1;

  RandomProgram(
      RandomDag dag, List<RandomForm<?>> forms, World world, AtomicIntegerArray timesRun) {
    this.forms = forms;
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

  /** Runs the graph with a task that throws, and leaves it ready to start again. */
  void runAndFail(int task) {
    doomed = task;
    assertThatThrownBy(() -> run(1))
        .isInstanceOf(TaskFailedException.class)
        .hasMessageContaining("planted in task " + task);
    doomed = -1;
    world.barrier();
    for (int i = 0; world.rank() == 0 && i < dag.tasks; i++) {
      timesRun.set(i, 0);
    }
    world.barrier();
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

  private static long read(RandomForm<Object> form, Object value) {
    return agreed(form.parts().apply(value).stream().mapToLong(RandomProgram::unwrap));
  }

  private static long take(RandomForm<Object> form, Object owned) {
    return agreed(form.parts().apply(owned).stream().mapToLong(RandomProgram::consume));
  }

  private static long agreed(LongStream numbersOfParts) {
    long[] distinct = numbersOfParts.distinct().toArray();
    assertThat(distinct).as("the numbers in the parts of one value").hasSize(1);
    return distinct[0];
  }

  /** Adds into either argument, by turns, so that a result often keeps the second one's parts. */
  private static Object add(RandomForm<Object> form, Object first, Object second) {
    long sum = read(form, first) + read(form, second);
    Object result = sum % 2 == 0 ? first : second;
    for (long[] part : form.parts().apply(result)) {
      part[0] = sum;
      part[part.length - 1] = sum;
    }
    return result;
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

    private RandomForm<Object> form(int input) {
      return (RandomForm<Object>) forms.get(dag.choice(index, 10 + input, forms.size()));
    }

    private Object declare(Kind kind, int input) {
      String name = "in" + input;
      Codec<Object> codec = form(input).codec();
      BinaryOperator<Object> add = (a, b) -> add(form(input), a, b);
      ToIntFunction<K> count = k -> dag.arcsInto(idOf.applyAsInt(k), input).size();
      return switch (kind) {
        case READS -> template.reads(name, codec);
        case TAKES -> template.takes(name, codec);
        case GATHERS -> template.gathers(name, codec, count);
        case AWAITS_ONE -> template.awaits(name);
        case AWAITS_SOME -> template.awaits(name, count::applyAsInt);
        case FOLDS -> template.reduces(name, codec, add, count::applyAsInt);
        case FOLDS_EXPECTED, FOLDS_FINISHED -> template.reduces(name, codec, add);
        case PULLS -> pull(name, input);
        case PULLS_LAZILY -> pull(name, input).lazily();
      };
    }

    private Pull<Object> pull(String name, int input) {
      return template.pulls(
          name,
          form(input).codec(),
          k -> dag.choice(idOf.applyAsInt(k), 7, world.ranks()),
          k -> {
            assertThat(world.rank()).isEqualTo(dag.choice(idOf.applyAsInt(k), 7, world.ranks()));
            return form(input).wrap().apply(wrap(RandomDag.pulled(idOf.applyAsInt(k), input), 2));
          });
    }

    void wire() {
      for (Family<?> family : families) {
        family.inputs.stream()
            .filter(Target.class::isInstance)
            .forEach(input -> edges.put(input, template.edgeTo((Target<Object, Object>) input)));
      }
      Edge<Integer, Long> report = template.edgeTo(results);
      BiConsumer<K, Task> body =
          (key, t) -> {
            int task = idOf.applyAsInt(key);
            long result = task;
            for (int input = 0; input < kinds.size(); input++) {
              result = absorb(result, input, t);
            }
            report.send(t, task, result);
            send(task, t, result);
            if (task == doomed) {
              throw new IllegalStateException("planted in task " + task);
            }
            timesRun.incrementAndGet(task);
          };
      if (dag.choice(families.indexOf(this), 20, 3) == 0) {
        template.asyncBody(
            (key, t) -> CompletableFuture.runAsync(() -> body.accept(key, t), OTHER_THREAD));
      } else {
        template.body(body::accept);
      }
    }

    private Input<K, Object> single(int input) {
      return (Input<K, Object>) inputs.get(input);
    }

    private List<Object> readOnlyValues(int input, Task t) {
      return switch (kinds.get(input)) {
        case GATHERS -> ((Gather<K, Object>) inputs.get(input)).get(t);
        case PULLS, PULLS_LAZILY -> List.of(((Pull<Object>) inputs.get(input)).get(t));
        default -> List.of(single(input).get(t));
      };
    }

    private long absorb(long hash, int input, Task t) {
      return switch (kinds.get(input)) {
        case READS, GATHERS, PULLS, PULLS_LAZILY ->
            readOnlyValues(input, t).stream()
                .mapToLong(value -> read(form(input), value))
                .reduce(hash, RandomDag::absorb);
        case AWAITS_ONE, AWAITS_SOME -> hash;
        default -> {
          Object owned = single(input).orElse(t, null);
          yield RandomDag.absorb(hash, owned == null ? 0 : take(form(input), owned));
        }
      };
    }

    /** Sends one array to all targets, wrapped once for each form that they have. */
    private void send(int task, Task t, long result) {
      Map<RandomForm<Object>, Object> wrapped = new IdentityHashMap<>();
      if (dag.forwards(task)) {
        wrapped.put(form(0), readOnlyValues(0, t).get(0));
      }
      long[] array =
          dag.forwards(task)
              ? form(0).parts().apply(wrapped.get(form(0))).get(0)
              : wrap(result, dag.choice(task, 8, 30) == 0 ? 20_000 : 2);
      boolean reusesBuffer = task > 1 && !dag.forwards(task) && dag.choice(task, 9, 4) == 0;
      boolean flushes = reusesBuffer || (task > 1 && dag.choice(task, 9, 4) == 1);
      for (Arc arc : dag.arcsFrom(task)) {
        Family<?> to = families.get(dag.templateOf(arc.to()));
        Edge<Object, Object> edge = edges.get(to.inputs.get(arc.input()));
        Object key = to.keyOf.apply(arc.to());
        Object value =
            wrapped.computeIfAbsent(to.form(arc.input()), form -> form.wrap().apply(array));
        sendOn(arc, edge, t, key, value, reusesBuffer);
        if (flushes && arc.to() % 2 == 0) {
          t.flush();
        }
        if (dag.kindOf(arc) == Kind.FOLDS_FINISHED
            && arc.slot() == dag.arcsInto(arc.to(), arc.input()).size() - 1) {
          edge.finish(t, key);
        }
        if (key instanceof Wide wide) {
          wide.path()[0] = -1; // The key that was sent is a snapshot.
        }
      }
      if (reusesBuffer) {
        consume(array);
      }
    }

    private void sendOn(
        Arc arc, Edge<Object, Object> edge, Task t, Object key, Object value, boolean shares) {
      Kind kind = dag.kindOf(arc);
      if (kind == Kind.AWAITS_ONE || kind == Kind.AWAITS_SOME) {
        edge.signal(t, key);
      } else if (kind == Kind.GATHERS && shares) {
        edge.share(t, key, arc.slot(), value);
      } else if (kind == Kind.GATHERS) {
        edge.send(t, key, arc.slot(), value);
      } else if (shares) {
        edge.share(t, key, value);
      } else {
        edge.send(t, key, value);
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
      long[] array = wrap(dag.valueOn(arc), 2);
      Object value = form(arc.input()).wrap().apply(array);
      Object input = inputs.get(arc.input());
      switch (dag.kindOf(arc)) {
        case AWAITS_ONE, AWAITS_SOME -> run.signal((Target<K, Void>) input, key);
        case GATHERS -> run.seed((Target<K, Object>) input, key, arc.slot(), value);
        default -> run.seed((Target<K, Object>) input, key, value);
      }
      consume(array);
    }
  }
}
