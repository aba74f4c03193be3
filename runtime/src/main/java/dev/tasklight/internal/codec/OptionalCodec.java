package dev.tasklight.internal.codec;

import dev.tasklight.Codec;
import dev.tasklight.Decoder;
import dev.tasklight.Encoder;
import java.util.Objects;
import java.util.Optional;

/** A flag, and then the value if there is one. */
public record OptionalCodec<V>(Codec<V> present) implements Codec<Optional<V>> {
  public OptionalCodec {
    Objects.requireNonNull(present, "the codec is null");
  }

  @Override
  public void encode(Optional<V> value, Encoder out) {
    out.writeBoolean(value.isPresent());
    if (value.isPresent()) {
      present.encode(value.get(), out);
    }
  }

  @Override
  public Optional<V> decode(Decoder in) {
    return in.readBoolean() ? Optional.of(present.decode(in)) : Optional.empty();
  }

  @Override
  public Optional<V> copy(Optional<V> value) {
    return value.map(present::copy);
  }
}
