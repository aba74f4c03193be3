package dev.tasklight.profile.internal.config;

import static java.util.stream.Collectors.joining;

import dev.tasklight.testing.GeneratedPage;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Makes the manual's page from the declarations that the parser and the help use. */
class ProfileStringReferenceTest {

  @Test
  void thePageIsUpToDate() throws IOException {
    GeneratedPage page = new GeneratedPage("The profile string");
    page.block(ItemType.GRAMMAR);
    page.block("[Profiling](profiling.md) and [counters](counters.md) describe what the items do.");
    page.block(Stream.of(ItemType.values()).map(type -> itemWithOptions(type)).collect(joining()));
    page.assertIsIn("docs/reference/profile-string.md");
  }

  private static String itemWithOptions(ItemType type) {
    return GeneratedPage.item("**`" + type.syntax + "`**", type.explanation())
        + type.options.stream()
            .map(option -> GeneratedPage.item("`" + option.syntax() + "`", option.explanation()))
            .collect(joining())
            .indent(2);
  }
}
