package dev.tasklight.workloads.internal.workflow;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import dev.tasklight.trace.internal.support.UserText;
import dev.tasklight.workloads.internal.harness.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Collectors;

/** The JSON that a workflow may be written in: its dialect, its limits, and its errors in words. */
final class WfJson {
  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder()
          .maxDocumentLength(256L << 20)
          .maxTokenCount(10_000_000)
          .maxNestingDepth(64)
          .maxStringLength(1 << 16)
          .build();
  private static final String LIMITS_TEXT =
      "256 MiB, 10 million JSON tokens, 64 levels of nesting, and 65,536 characters in an id";

  private static final int LONGEST_CLAUSE = 200;

  private WfJson() {}

  static JsonFactoryBuilder factory() {
    return new JsonFactoryBuilder()
        .streamReadConstraints(LIMITS)
        .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA);
  }

  /** Counts the tokens and keeps none, so that too large a file is refused in little memory. */
  static long skim(InputStream in) throws IOException {
    JsonFactory forgetful = factory().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build();
    try (JsonParser parser = forgetful.createParser(in)) {
      parser.nextToken();
      return parser.skipChildren().currentTokenCount();
    } catch (JsonProcessingException e) {
      throw refusal(e);
    }
  }

  static BadInputException refusal(JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    String where = at == null || at.getLineNr() < 1 ? "" : "line " + at.getLineNr() + ": ";
    return new BadInputException(where + UserText.printable(describe(e)));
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
    String found = e.getOriginalMessage().split("[:\\n]", 2)[0];
    return "not valid JSON: " + found.substring(0, Math.min(found.length(), LONGEST_CLAUSE));
  }

  private static String path(JsonMappingException e) {
    return e.getPath().stream()
        .map(r -> r.getFieldName() == null ? "[" + r.getIndex() + "]" : "." + r.getFieldName())
        .collect(Collectors.joining())
        .substring(1);
  }
}
