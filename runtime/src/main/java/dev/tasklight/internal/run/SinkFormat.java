package dev.tasklight.internal.run;

import dev.tasklight.Codec;
import dev.tasklight.comm.internal.collective.Format;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.internal.codec.ValueDecoder;
import dev.tasklight.internal.codec.ValueEncoder;
import dev.tasklight.internal.key.KeyedMap;
import dev.tasklight.internal.model.TemplateSpec;
import java.util.Map;

/** How one rank's share of a sink travels: key, value, key, value. */
record SinkFormat(TemplateSpec sink) implements Format<Map<Object, Object>> {
  @Override
  public WireWriter encode(Map<Object, Object> results) {
    ValueEncoder out = new ValueEncoder();
    results.forEach(
        (key, value) -> {
          sink.keyType.write(key, sink.keyType.bits(key), out);
          codec().encode(value, out);
        });
    return out;
  }

  @Override
  public Map<Object, Object> decode(WireReader payload) {
    ValueDecoder in = new ValueDecoder(payload);
    Map<Object, Object> results = new KeyedMap<>(sink.keyType);
    while (in.remaining() > 0) {
      results.put(sink.keyType.read(in), codec().decode(in));
    }
    return results;
  }

  private Codec<Object> codec() {
    return sink.inputs.get(0).codec;
  }
}
