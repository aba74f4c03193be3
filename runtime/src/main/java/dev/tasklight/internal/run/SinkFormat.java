package dev.tasklight.internal.run;

import dev.tasklight.Codec;
import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.key.KeyType;
import dev.tasklight.internal.key.KeyedMap;
import java.util.Map;

/** How one rank's share of a sink, or of a flow's data, travels: key, value, key, value. */
record SinkFormat(KeyType keyType, Codec<Object> codec) implements Format<Map<Object, Object>> {
  @Override
  public WireWriter encode(Map<Object, Object> results) {
    ValueEncoder out = new ValueEncoder();
    results.forEach(
        (key, value) -> {
          keyType.write(key, keyType.bits(key), out);
          codec.encode(value, out);
        });
    return out;
  }

  @Override
  public Map<Object, Object> decode(WireReader payload) {
    ValueDecoder in = new ValueDecoder(payload);
    Map<Object, Object> results = new KeyedMap<>(keyType);
    while (in.remaining() > 0) {
      results.put(keyType.read(in), codec.decode(in));
    }
    return results;
  }
}
