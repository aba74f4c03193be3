package dev.tasklight.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.testing.Command;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;

/** Every reference to a file of the project, or to a heading in one, must lead somewhere. */
class LinksTest {
  private static final Path ROOT = Command.checkout().toAbsolutePath().normalize();
  private static final Set<String> NOT_SOURCES = Set.of(".git", "target", "node_modules");
  private static final long LARGEST_SOURCE_BYTES = 1 << 20;
  private static final Pattern LINK = Pattern.compile("\\b(?:href|src)=\"([^\"]*)\"");
  private static final Pattern PAGE = Pattern.compile("(?<![\\w/])(docs/[\\w/-]+\\.md(#[\\w-]+)?)");
  private static final HtmlRenderer RENDERER =
      HtmlRenderer.builder()
          .extensions(List.of(HeadingAnchorExtension.create()))
          .percentEncodeUrls(true)
          .build();

  @Test
  void linksAndImagesInMarkdownLeadSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    List<Path> pages = files(ROOT).stream().filter(LinksTest::isMarkdown).toList();
    assertThat(pages).contains(ROOT.resolve("README.md"));
    for (Path page : pages) {
      for (String link : matches(LINK, html(page))) {
        URI uri = URI.create(link);
        if (!uri.isAbsolute() && !exists(uri, page)) {
          broken.add(ROOT.relativize(page) + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void pagesThatSourcesAndScriptsNameExist() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path file : files(ROOT)) {
      if (!isMarkdown(file) && Files.size(file) <= LARGEST_SOURCE_BYTES) {
        // Any bytes are valid in Latin-1, so binary files need no special case.
        for (String page : matches(PAGE, Files.readString(file, StandardCharsets.ISO_8859_1))) {
          if (!exists(URI.create(page), ROOT.resolve("README.md"))) {
            broken.add(ROOT.relativize(file) + ": " + page);
          }
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static boolean exists(URI link, Path from) throws IOException {
    Path target = link.getPath().isEmpty() ? from : from.resolveSibling(link.getPath()).normalize();
    if (!target.startsWith(ROOT) || !Files.exists(target)) {
      return false;
    }
    return link.getFragment() == null
        || (isMarkdown(target) && html(target).contains("id=\"" + link.getFragment() + "\""));
  }

  private static boolean isMarkdown(Path file) {
    return file.toString().endsWith(".md");
  }

  private static String html(Path page) throws IOException {
    return RENDERER.render(Parser.builder().build().parse(Files.readString(page)));
  }

  private static List<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static List<Path> files(Path directory) throws IOException {
    List<Path> files = new ArrayList<>();
    try (Stream<Path> entries = Files.list(directory)) {
      for (Path entry : entries.sorted().toList()) {
        if (Files.isRegularFile(entry)) {
          files.add(entry);
        } else if (Files.isDirectory(entry)
            && !NOT_SOURCES.contains(entry.getFileName().toString())) {
          files.addAll(files(entry));
        }
      }
    }
    return files;
  }
}
