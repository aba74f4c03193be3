package dev.tasklight.comm.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class Pmi1ReplyTest {
  @Test
  void aLineHasAtMost4096Characters() throws IOException {
    assertThat(read("value=" + "v".repeat(4090) + "\n").field("value")).hasSize(4090);
    assertThatThrownBy(() -> read("value=" + "v".repeat(4091) + "\n"))
        .hasMessageContaining("more than 4096 characters");
    assertThatThrownBy(() -> Pmi1Reply.read(zerosForEver -> zerosForEver.length))
        .hasMessageContaining("more than 4096 characters");
  }

  @Test
  void aFailedRequestIsQuotedPrintably() {
    assertThatThrownBy(() -> read("cmd=get_result rc=-1 msg=\u001b[2J\n"))
        .hasMessage("the launcher's PMI server answered 'cmd=get_result rc=-1 msg=\\x1b[2J'");
  }

  private static Pmi1Reply read(String text) throws IOException {
    return Pmi1Reply.read(new ByteArrayInputStream(text.getBytes(UTF_8))::read);
  }
}
