package dev.tasklight.internal.flow;

import dev.tasklight.Codec;
import dev.tasklight.Data;
import dev.tasklight.Flow;
import dev.tasklight.internal.key.KeyedMap;
import dev.tasklight.internal.model.GraphSpec;
import dev.tasklight.internal.run.GraphRun;
import dev.tasklight.internal.run.Runs;
import dev.tasklight.internal.run.Services;
import dev.tasklight.internal.schedule.ThreadContext;
import dev.tasklight.profile.internal.measure.TemplateBacklog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** A flow as the program sees it. Its monitor guards all that the loop's thread keeps. */
public final class FlowHandle implements Flow {
  final FlowRun run;
  private final Planner planner;
  private final Transfers transfers;
  private final Lockstep lockstep;
  private final Map<String, DataHandle<?, ?>> data = new HashMap<>();
  private final Map<String, FlowTemplate> templates = new ConcurrentHashMap<>();
  private final Supplier<List<TemplateBacklog>> census = this::countPending;
  private boolean fenced = true;

  public FlowHandle(String name, Runs runs, Services services) {
    run = new FlowRun(runs.prepare(new GraphSpec(name)), services);
    lockstep = new Lockstep(run);
    transfers = new Transfers(run);
    planner = new Planner(run, transfers, lockstep);
    run.graph.handleWith(transfers);
    run.graph.open();
    services.recorder().watchBacklog(census);
  }

  @Override
  public synchronized <K, V> Data<K, V> data(
      String name,
      Class<K> keyType,
      Codec<V> codec,
      ToIntFunction<? super K> owner,
      Function<? super K, ? extends V> load) {
    if (data.containsKey(GraphSpec.checkName(name))) {
      throw new IllegalArgumentException(run + " already has data named '" + name + "'");
    }
    DataHandle<K, V> added = new DataHandle<>(this, name, keyType, codec, owner, load);
    data.put(name, added);
    return added;
  }

  @Override
  public TaskBuilder task(String name, Object key) {
    Class<?> keyClass = classOf(Objects.requireNonNull(key, "a task's key cannot be null"));
    FlowTemplate template = templates.get(name);
    if (template == null) {
      template = templates.computeIfAbsent(name, n -> FlowTemplate.ofTasks(run, n, keyClass));
    }
    if (template.keyClass != keyClass) {
      throw new IllegalArgumentException(
          ("the keys of " + name + " are of class " + template.keyClass.getSimpleName())
              + (", not " + keyClass.getSimpleName() + "; give these tasks another name"));
    }
    return new Submission(this, template, key);
  }

  void submit(BodyStep task) {
    run.graph.addWork("submitting a task", context -> plan(task, context));
  }

  private synchronized void plan(BodyStep task, ThreadContext context) {
    fenced = false;
    try {
      planner.plan(task, context);
    } catch (RuntimeException | Error e) { // Half a task has been planned, so nothing can follow.
      run.status.relieveHeapAfter(e);
      run.status.fail(context, "submitting " + task, e);
      run.status.checkRunning();
    }
    lockstep.afterTask(context);
  }

  void dropCopies(DatumHandle<?> datum) {
    run.graph.outside("dropCopies");
    synchronized (this) {
      planner.dropCopies(datum);
    }
  }

  @Override
  public void fence() {
    run.graph.addWork("fence", this::compareLoops);
    run.graph.fence(GraphRun.Ending.FENCE);
    synchronized (this) {
      fenced = true;
    }
  }

  private synchronized void compareLoops(ThreadContext context) {
    lockstep.beforeFence(context);
  }

  synchronized boolean isFenced() {
    return fenced;
  }

  /** The values of this rank's own data of a family. */
  synchronized Map<Object, Object> valuesOf(DataHandle<?, ?> family) {
    run.status.checkRunning();
    if (!fenced) {
      throw new IllegalStateException(
          "tasks of " + run + " may still be changing '" + family.name + "'; call fence first");
    }
    Map<Object, Object> values = new KeyedMap<>(family.keyType);
    family.cells.forEach(
        (datum, cell) -> {
          if (datum.owner == run.rank) {
            values.put(family.keyType.snapshot(datum.key), cell.version.value());
          }
        });
    return values;
  }

  @Override
  public void close() {
    try {
      run.graph.close();
    } finally {
      if (run.graph.isClosed()) {
        run.services.recorder().unwatchBacklog(census);
        transfers.dropUndecoded();
        synchronized (this) {
          data.values().forEach(family -> family.cells.clear());
        }
      }
    }
  }

  private List<TemplateBacklog> countPending() {
    List<TemplateBacklog> backlogs = new ArrayList<>();
    for (FlowTemplate template : templates.values()) {
      if (template.pending != null) {
        backlogs.add(template.pending.backlogOf(template.recorded.id()));
      }
    }
    backlogs.removeIf(backlog -> backlog.ready() + backlog.waiting() == 0);
    return backlogs;
  }

  /** A constant of an enum may be of a class of its own. */
  private static Class<?> classOf(Object key) {
    return key instanceof Enum<?> constant ? constant.getDeclaringClass() : key.getClass();
  }
}
