package dev.tasklight.examples.internal.workflow;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tasklight.examples.internal.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;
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

  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder()
          .maxDocumentLength(256L << 20)
          .maxTokenCount(10_000_000)
          .maxNestingDepth(64)
          .maxStringLength(1 << 16)
          .build();

  private static final String LIMITS_TEXT =
      "256 MiB, 10 million JSON tokens, 64 levels of nesting, and 65,536 characters in an id";

  private static final JsonMapper MAPPER =
      JsonMapper.builder(JsonFactory.builder().streamReadConstraints(LIMITS).build())
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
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
      JsonLocation at = e.getLocation();
      String where = at == null || at.getLineNr() < 1 ? "" : "line " + at.getLineNr() + ": ";
      throw new BadInputException(where + describe(e));
    }
  }

  private static String describe(JsonProcessingException e) {
    if (e instanceof StreamConstraintsException
        || e.getCause() instanceof StreamConstraintsException) {
      return "the file exceeds a limit: " + LIMITS_TEXT;
    }
    if (e instanceof MismatchedInputException mismatch) {
      return mismatch.getPath().isEmpty()
          ? "the file must hold one JSON object"
          : path(mismatch) + " has the wrong type of value";
    }
    // Jackson's first clause says what it found; the rest is for programmers.
    return "not valid JSON: " + e.getOriginalMessage().split("[:\\n]", 2)[0];
  }

  private static String path(JsonMappingException e) {
    return e.getPath().stream()
        .map(r -> r.getFieldName() == null ? "[" + r.getIndex() + "]" : "." + r.getFieldName())
        .collect(Collectors.joining())
        .substring(1);
  }
}
