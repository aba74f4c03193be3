package dev.tasklight.workloads.internal.workflow;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a WfFormat 1.5 file that we use. The rest is skipped as it streams by. */
record WfDocument(@Nullable Body workflow) {
  record Body(@Nullable Section<Declared> specification, @Nullable Section<Executed> execution) {}

  record Section<T>(@Nullable List<@Nullable T> tasks) {}

  record Declared(
      @Nullable String id,
      @Nullable String name,
      @Nullable List<@Nullable String> parents,
      @Nullable List<@Nullable String> children) {}

  record Executed(@Nullable String id, @Nullable Double runtimeInSeconds) {}

  private static final JsonMapper MAPPER =
      JsonMapper.builder(WfJson.factory().build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  static WfDocument parse(InputStream in) throws IOException {
    try {
      WfDocument document = MAPPER.readValue(in, WfDocument.class);
      return document == null ? new WfDocument(null) : document;
    } catch (JsonProcessingException e) {
      throw WfJson.refusal(e);
    }
  }
}
