package dev.tasklight;

import java.util.List;
import java.util.function.Function;

/**
 * How an input of a {@link RandomProgram} holds its arrays. All the parts of a value are equal.
 *
 * @param wrap makes a value around an array, without copying it
 */
record RandomForm<V>(Codec<V> codec, Function<long[], V> wrap, Function<V, List<long[]>> parts) {
  record Box(String label, long[] cells) {}

  record Shelf(List<Box> boxes, long[][] rows) {}

  static final RandomForm<long[]> ARRAY = new RandomForm<>(Codecs.LONGS, a -> a, List::of);

  static final List<RandomForm<?>> ALL =
      List.of(
          ARRAY,
          new RandomForm<>(Codecs.list(Codecs.LONGS), a -> List.of(a, a.clone()), list -> list),
          new RandomForm<>(Codecs.list(Codecs.LONGS), a -> List.of(a, a), list -> list),
          new RandomForm<>(
              Codecs.record(Box.class), a -> new Box("box", a), box -> List.of(box.cells())),
          new RandomForm<>(
              Codecs.record(Shelf.class),
              a -> new Shelf(List.of(new Box("box", a.clone())), new long[][] {a}),
              shelf -> List.of(shelf.boxes().get(0).cells(), shelf.rows()[0])),
          new RandomForm<>(new StampedCodec(), Holder::new, holder -> List.of(holder.cells)));

  /** No record, so it needs a codec of its own. */
  private static final class Holder {
    final long[] cells;

    Holder(long[] cells) {
      this.cells = cells;
    }
  }

  /** Its bytes differ from one call to the next. */
  private static final class StampedCodec implements Codec<Holder> {
    @Override
    public void encode(Holder holder, Encoder out) {
      out.writeLong(System.nanoTime());
      Codecs.LONGS.encode(holder.cells, out);
    }

    @Override
    public Holder decode(Decoder in) {
      in.readLong();
      return new Holder(Codecs.LONGS.decode(in));
    }
  }
}
