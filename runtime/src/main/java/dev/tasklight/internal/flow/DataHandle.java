package dev.tasklight.internal.flow;

import dev.tasklight.Codec;
import dev.tasklight.Data;
import dev.tasklight.Datum;
import dev.tasklight.internal.codec.Derivation;
import dev.tasklight.internal.codec.Mutability;
import dev.tasklight.internal.codec.Seal;
import dev.tasklight.internal.key.KeyType;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A family of data, with what this rank holds of it. */
final class DataHandle<K, V> implements Data<K, V> {
  /** What the loop knows of a datum that this rank owns, or has a current copy of. */
  static final class Cell {
    /** What the next task to be submitted will see. */
    Version version;

    /** On the owner, the other ranks that have this version or will get it. Null if none. */
    @Nullable BitSet copies;

    /** Set if {@code owned} has shown the program this version while other ranks had copies. */
    @Nullable Seal shown;

    Cell(Version version) {
      this.version = version;
    }

    void forgetCopies() {
      copies = null;
      shown = null;
    }
  }

  final FlowHandle flow;
  final String name;
  final KeyType keyType;
  final Codec<Object> codec;
  final Mutability mutability;
  final FlowTemplate loads;

  /** Guarded by the flow's monitor. */
  final Map<DatumHandle<?>, Cell> cells = new LinkedHashMap<>();

  private final ToIntFunction<? super K> owner;
  private final Function<? super K, ? extends V> load;

  DataHandle(
      FlowHandle flow,
      String name,
      Class<K> keyClass,
      Codec<V> codec,
      ToIntFunction<? super K> owner,
      Function<? super K, ? extends V> load) {
    this.flow = flow;
    this.name = name;
    this.codec = Derivation.erase(codec);
    this.owner = Objects.requireNonNull(owner, "the owner function is null");
    this.load = Objects.requireNonNull(load, "the load function is null");
    mutability = Mutability.of(codec);
    loads = FlowTemplate.ofLoads(flow.run, name, keyClass);
    keyType = loads.keyType;
  }

  @Override
  public Datum<V> at(K key) {
    Object snapshot = keyType.snapshot(key);
    DatumHandle<V> datum =
        new DatumHandle<>(this, snapshot, keyType.bits(snapshot), owner.applyAsInt(key));
    if (datum.owner < 0 || datum.owner >= flow.run.ranks) {
      throw new IllegalArgumentException(
          ("the owner of " + datum + " is given as " + datum.owner)
              + (", but the job has only ranks 0 to " + (flow.run.ranks - 1)));
    }
    return datum;
  }

  @Override
  public Map<K, V> gather(int root) {
    flow.run.graph.outside("gather");
    if (mutability == Mutability.LOCAL) {
      throw new IllegalStateException(
          "'" + name + "' has Codecs.local(), so it cannot be gathered; use owned");
    }
    if (!flow.isFenced()) {
      flow.fence();
    }
    return typed(flow.run.graph.gather("data " + name, keyType, codec, () -> shareFor(root), root));
  }

  /** The other ranks' values are copied by their journey. */
  private Map<Object, Object> shareFor(int root) {
    Map<Object, Object> own = flow.valuesOf(this);
    if (root == flow.run.rank) {
      own.replaceAll((key, value) -> codec.copy(value));
    }
    return own;
  }

  @Override
  public Map<K, V> owned() {
    flow.run.graph.outside("owned");
    synchronized (flow) {
      Map<Object, Object> own = flow.valuesOf(this);
      if (mutability != Mutability.IMMUTABLE) {
        cells.values().forEach(this::sealIfCopied);
      }
      return typed(own);
    }
  }

  /** A change by the program would not reach the copies, so {@link Planner} has to notice it. */
  private void sealIfCopied(Cell cell) {
    if (cell.copies != null && cell.shown == null) {
      cell.shown = Seal.of(codec, mutability, cell.version.value());
    }
  }

  @SuppressWarnings("unchecked") // The key came through at.
  Object load(Object key) {
    return Objects.requireNonNull(
        load.apply((K) keyType.snapshot(key)), "the load function returned null");
  }

  @SuppressWarnings("unchecked")
  private Map<K, V> typed(Map<Object, Object> values) {
    return (Map<K, V>) values;
  }
}
