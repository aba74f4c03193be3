package dev.tasklight.profile.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileConfigTest {
  private static final String FILTER =
      """
      # Keep the solver, but not its helpers.
      SCOREP_REGION_NAMES_BEGIN
        EXCLUDE *
        INCLUDE solve* time\\ step
                MANGLED d[a-g]emm   # runs over two lines
        EXCLUDE solve_?
      SCOREP_REGION_NAMES_END

      SCOREP_FILE_NAMES_BEGIN
        EXCLUDE */util/*.java Tiny.java
      SCOREP_FILE_NAMES_END
      """;

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "trace(dir=my out,paused,max-size=2MB),report,metadata(case=\"a,b\"),exclude=tiny*",
        "\uFEFFtrace(dir=my out,paused,max-size=2MB),report,metadata(case='a,b'),exclude=tiny*\r\n",
        " trace ( dir = my out ,\tpaused , max-size = 2 mb ) ,\r\n report , metadata( case = \"a,b\" ) , exclude = tiny* ,",
        "event-trace(paused=true,max-size=2000kB),runtime-report,dir=my out,metadata(case=\"a,b\"),exclude=\"tiny*\""
      })
  void aStringMeansTheSameHoweverItIsSpacedOrSpelt(String text) {
    ProfileConfig config = ProfileConfig.parse(text);
    assertThat(config.trace())
        .isEqualTo(new TraceOptions("my out", "", false, false, true, -1, -1, 2_000_000, false));
    assertThat(config.report())
        .isEqualTo(new ReportOptions("stderr", false, 0, ReportOptions.Layout.DEFAULT));
    assertThat(config.metadata()).containsExactly(entry("case", "a,b"));
    assertThat(Stream.of("tiny loop", "big").filter(config.filter()::includesName))
        .containsExactly("big");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      trcae                        | 1  | did you mean 'trace'
      trace(dri=out)               | 7  | did you mean 'dir'
      report,trace(keep=lats)      | 19 | did you mean 'last'
      trace(dir=out                | 6  | never closed
      trace)                       | 6  | closes nothing
      trace(dir=)                  | 7  | needs a value
      trace(after=5)               | 13 | with a unit
      trace(max-size=big)          | 16 | not a size
      trace=out                    | 1  | in parentheses
      report,keep=last             | 8  | option of trace
      level=4                      | 7  | expected one of 0, 1, 2, 3
      counters(interval=0s)        | 10 | at least 1ms
      counters(print=tasks)        | 16 | must start with '/'
      counters(print=/a{node#0}/b) | 16 | locality#N
      metadata(a="b)               | 12 | quote is never closed
      """)
  void aMistakeIsRefusedWithItsPosition(String text, int position, String hint) {
    assertThatThrownBy(() -> ProfileConfig.parse(text))
        .isInstanceOf(ProfileException.class)
        .hasMessageContainingAll("position " + position + " ", hint);
  }

  @Test
  void withNoOutputNamedItTracesAndHelpNamesEveryOption() {
    assertThat(ProfileConfig.parse("").trace()).isNotNull();
    assertThat(ProfileConfig.parse("report").trace()).isNull();
    assertThat(ProfileConfig.parse("trace,off").trace()).isNull();
    assertThat(ProfileConfig.parse("help").isOff()).isTrue();
    assertThat(ProfileConfig.parse("help").help().orElseThrow())
        .contains(ItemType.TRACE.optionNames())
        .contains(ItemType.REPORT.optionNames())
        .contains(ItemType.COUNTERS.optionNames());
  }

  @Test
  void aLeadingIncludeLeavesOutAllElse() {
    NameFilter filter = ProfileConfig.parse("include=GE*,include=TRSM,exclude=*V").filter();
    assertThat(Stream.of("GEMM", "GEMV", "TRSM", "SYRK").filter(filter::includesName))
        .containsExactly("GEMM", "TRSM");
  }

  @Test
  void aFilterFileMeansTheSameHoweverItWasSaved() throws IOException {
    for (byte[] saved :
        List.of(
            FILTER.getBytes(StandardCharsets.UTF_8),
            ("\uFEFF" + FILTER.strip().replace("\n", "\r\n").replace("  ", "\t"))
                .getBytes(StandardCharsets.UTF_8),
            FILTER.replace("\n", "\r").getBytes(StandardCharsets.UTF_8))) {
      NameFilter filter =
          ProfileConfig.parse("filter=" + Files.write(dir.resolve("f"), saved)).filter();
      assertThat(
              Stream.of(
                      "solve",
                      "solve_x",
                      "solve_xy",
                      "dgemm",
                      "dzemm",
                      "time step",
                      "MANGLED",
                      "lines")
                  .filter(filter::includesName))
          .containsExactly("solve", "solve_xy", "dgemm", "time step");
      assertThat(
              Stream.of("org/util/A.java", "util/A.java", "org/Tiny.java", "org/Main.java")
                  .filter(filter::includesFile))
          .containsExactly("org/Main.java");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "ISO-8859-1"})
  void bytesThatAreNotUtf8AreRefusedAsSuch(String encoding) throws IOException {
    Path file = Files.write(dir.resolve("f"), ("# caf\u00e9\n" + FILTER).getBytes(encoding));
    assertThatThrownBy(() -> ProfileConfig.parse("filter=" + file))
        .hasMessageContainingAll(file.toString(), "not UTF-8");

    String decoded = new String("exclude=caf\u00e9".getBytes(encoding), StandardCharsets.UTF_8);
    assertThatThrownBy(() -> ProfileConfig.parse(decoded)).hasMessageContaining("not UTF-8");
  }

  @Test
  void theLastBlockOfAFilterFileMayLackItsEnd() throws IOException {
    Path file =
        Files.writeString(dir.resolve("f"), "SCOREP_REGION_NAMES_BEGIN\nEXCLUDE [[:upper:]]*");
    NameFilter filter = ProfileConfig.parse("filter=" + file).filter();
    assertThat(Stream.of("GEMM", "solve").filter(filter::includesName)).containsExactly("solve");
  }

  @ParameterizedTest
  @CsvSource({
    "[[:alpha:]], aZ",
    "[![:alpha:]], 7_]:",
    "[[:digit:][:upper:]_], Z7_",
    "[][:xdigit:]], a7]",
    "[:alpha:], a:"
  })
  void aSetMayHoldCharacterClasses(String pattern, String matched) {
    assertThat(Stream.of("aZ7_]:".split("")).filter(Glob.checked(pattern)::matches))
        .containsExactly(matched.split(""));
  }

  @Test
  void aBadFilterFileIsRefusedWithItsLine() throws IOException {
    Path file = Files.writeString(dir.resolve("f"), "\nSCOREP_REGION_NAMES_BEGIN\n EXLUDE a\n");
    assertThatThrownBy(() -> ProfileConfig.parse("filter=" + file))
        .hasMessageContainingAll("line 3", "'EXCLUDE'");
    Files.writeString(file, "\nSCOREP_REGION_NAMES_BEGIN\n EXCLUDE a\nSCOREP_FILE_NAMES_BEGIN");
    assertThatThrownBy(() -> ProfileConfig.parse("filter=" + file))
        .hasMessageContainingAll("line 4", "NAMES_END");
    Files.writeString(file, "SCOREP_REGION_NAMES_BEGIN\n EXCLUDE [[:alhpa:]]");
    assertThatThrownBy(() -> ProfileConfig.parse("filter=" + file))
        .hasMessageContainingAll("line 2", "did you mean 'alpha'");
    assertThatThrownBy(() -> ProfileConfig.parse("filter=" + dir.resolve("none")))
        .hasMessageContaining("no such file");
  }
}
