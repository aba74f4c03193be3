package dev.tasklight.trace.internal.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextTest {
  @Test
  void aLeadingByteOrderMarkIsWhiteSpace(@TempDir Path dir) throws IOException {
    assertThat(UserText.read(Files.writeString(dir.resolve("f"), "\uFEFFé"), 1)).isEqualTo(" é");
  }

  @Test
  void anotherEncodingIsRefused(@TempDir Path dir) throws IOException {
    for (Charset charset : List.of(UTF_16, ISO_8859_1)) {
      Path file = Files.writeString(dir.resolve("f"), "café", charset);
      assertThatThrownBy(() -> UserText.read(file, 1)).hasMessageContaining("is not UTF-8");
    }
  }

  @Test
  void aFileMayReachTheLimitButNotPassIt(@TempDir Path dir) throws IOException {
    Path file = Files.write(dir.resolve("f"), new byte[1 << 20]);
    assertThat(UserText.read(file, 1)).hasSize(1 << 20);
    Files.write(file, new byte[(1 << 20) + 1]);
    assertThatThrownBy(() -> UserText.read(file, 1)).hasMessage("it is larger than 1 MiB");
  }

  @Test
  void aQuoteIsShortAndOnOneLine() {
    assertThat(UserText.quote("a\nb\u001b")).isEqualTo("'a\\nb\\x1b'");
    assertThat(UserText.quote("x".repeat(999))).isEqualTo("'" + "x".repeat(200) + "...'");
  }

  @Test
  void aNearWordIsSuggestedAndOtherwiseAllAreListed() {
    List<String> valid = List.of("trace", "report");
    assertThat(Spelling.unknown("item", "tarce", valid))
        .isEqualTo("unknown item 'tarce'; did you mean 'trace'?");
    assertThat(Spelling.unknown("item", "zzz", valid)).endsWith("expected one of trace, report");
  }

  @Test
  void columnsLineUpOnATerminal() {
    assertThat(new TextTable("<name", "n").row("行列", "1").row("a\n", "100").footer("more"))
        .hasToString("name    n\n行列    1\na\\n   100\nmore\n");
  }
}
