package dev.tasklight.profile.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CaliperStringsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "runtime-report,exclude_regions=io_b,include_regions=\"a*,startswith(io_,x),match(n=1)\"",
        "runtime-report(include_regions='a*,n=1,startswith(io_)',exclude_regions='match(io_b)')"
      })
  void regionListsAreLiteralAndAnExclusionWins(String text) {
    NameFilter filter = ProfileConfig.parse(text).filter();
    assertThat(Stream.of("a*", "ab", "io_a", "io_b", "n=1", "n").filter(filter::includesName))
        .containsExactly("a*", "io_a", "n=1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      runtime-report,mem.highwatermark                 | /runtime/memory/heap
      runtime-report(profile.mpi)                      | tasklight report
      mpi-report                                       | collectives
      loop-report(iteration_interval=5)                | iterations
      hatchet-region-profile                           | --format hatchet
      runtime-report,include_branches=main             | their own names
      include_regions="regex(.*a)"                     | include=GLOB
      include_regions="startswith(a"                   | startswith(PREFIX
      trace,report(exclude_regions=a)                  | share one filter
      report(max_column_width=wide)                    | whole number
      report(format=json,aggregate_across_ranks=false) | format=text
      metadata(file=absent.json)                       | no such file
      """)
  void whatCannotBeHonouredIsRefusedWithTheRemedy(String text, String remedy) {
    assertThatThrownBy(() -> ProfileConfig.parse(text))
        .hasMessageContainingAll("at position", remedy);
  }

  @Test
  void metadataComesFromAJsonFile() throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("run.json"),
            """
            {"case": "a\\t\\"\\u0041", "mesh": {"n": -1.5e3, "dims": [
              2,3 ]}, "tags": [ "a  b,c" , [] ],
             "hosts": [{"up": true}], "meshes": 2}
            """);
    assertThat(
            ProfileConfig.parse("metadata(file=" + file + ",keys='mesh.n, hosts',x=1)").metadata())
        .containsExactly(entry("mesh.n", "-1.5e3"), entry("hosts.0.up", "true"), entry("x", "1"));
    assertThat(ProfileConfig.parse("metadata(file=" + file + ")").metadata())
        .hasSize(6)
        .contains(entry("case", "a\t\"A"), entry("mesh.dims", "[2, 3]"))
        .contains(entry("tags", "[\"a  b,c\", []]"));
    assertThatThrownBy(() -> ProfileConfig.parse("metadata(file=" + file + ",keys=cas)"))
        .hasMessageContaining("did you mean 'case'");
  }

  @Test
  void aMetadataFileIsLimitedInSizeAndDepth() throws IOException {
    Path file = Files.writeString(dir.resolve("run.json"), "{\"a\":" + "[".repeat(100_000));
    assertThatThrownBy(() -> ProfileConfig.parse("metadata(file=" + file + ")"))
        .hasMessageContaining("at most 32 levels");
    Files.writeString(file, "{}" + " ".repeat(1 << 20));
    assertThatThrownBy(() -> ProfileConfig.parse("metadata(file=" + file + ")"))
        .hasMessageContaining("larger than 1 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a=1", "{\"a\": }", "{\"a\": \"b", "{\"a\": \"\\x\"}", "{} {}"})
  void aFileThatIsNotJsonIsRefusedWithItsLine(String text) throws IOException {
    Path file = Files.writeString(dir.resolve("run.json"), "\n" + text);
    assertThatThrownBy(() -> ProfileConfig.parse("metadata(file=" + file + ")"))
        .hasMessageContainingAll("run.json", "line 2");
  }
}
