package dev.tasklight.analysis.internal.render;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tasklight.analysis.internal.model.Distribution;
import dev.tasklight.analysis.internal.model.Epochs;
import dev.tasklight.analysis.internal.model.IdleCause;
import dev.tasklight.analysis.internal.model.Messages;
import dev.tasklight.analysis.internal.model.Report;
import dev.tasklight.analysis.internal.model.WorkerTime;
import dev.tasklight.analysis.internal.window.BadRequestException;
import dev.tasklight.trace.internal.merge.RunFiles;
import dev.tasklight.trace.internal.support.UserText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Reads back what {@code report --json} printed, in this version or in another. */
public final class SavedReport {
  private static final int MOST_MEBIBYTES = 1024;
  private static final ObjectMapper MAPPER = newMapper();

  private SavedReport() {}

  /** Whether to take a path for a saved report: that is any file but a trace. */
  public static boolean isAt(Path path) throws IOException {
    return Files.isRegularFile(path) && !RunFiles.isTrace(path);
  }

  /**
   * Reads a report from a file in UTF-8.
   *
   * @throws BadRequestException if the file holds something else
   */
  public static Report read(Path file) throws IOException {
    JsonNode tree;
    try {
      tree = MAPPER.readTree(UserText.read(file, MOST_MEBIBYTES));
    } catch (JsonProcessingException e) {
      String where = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new BadRequestException(
          "it is no trace, and is cut short or is not JSON"
              + where
              + "; save it again with 'report --json'");
    } catch (IOException e) {
      throw new BadRequestException(String.valueOf(e.getMessage()));
    }
    String fault = "it lacks wall_ns or templates";
    try {
      if (tree.path("wall_ns").isIntegralNumber() && tree.path("templates").isArray()) {
        // An absent flag would be read as false, which would call the job a failure.
        ((ObjectNode) tree).putIfAbsent("finished", BooleanNode.TRUE);
        return MAPPER.treeToValue(tree, Report.class);
      }
    } catch (JsonMappingException e) {
      fault = "its " + e.getPath().get(0).getFieldName() + " is missing or malformed";
    }
    throw new BadRequestException(fault + ", so it is not what 'report --json' prints");
  }

  /** Unknown keys are ignored and absent lists are empty, but the totals must be there. */
  private static ObjectMapper newMapper() {
    JsonMapper.Builder builder =
        JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    for (Class<?> type : List.of(List.class, Map.class)) {
      JsonSetter.Value nulls = JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY, Nulls.SKIP);
      builder.withConfigOverride(type, override -> override.setSetterInfo(nulls));
    }
    for (Class<?> type :
        List.of(
            WorkerTime.class,
            Messages.class,
            Report.GcTotals.class,
            Epochs.class,
            Distribution.class,
            IdleCause.Cause.class)) {
      JsonSetter.Value nulls = JsonSetter.Value.forValueNulls(Nulls.FAIL);
      builder.withConfigOverride(type, override -> override.setSetterInfo(nulls));
    }
    return builder.build();
  }
}
