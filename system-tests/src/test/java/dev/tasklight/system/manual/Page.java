package dev.tasklight.system.manual;

import dev.tasklight.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.parser.Parser;

/** A page of the manual, by its path from the root of the checkout. */
record Page(String path) {
  /** The README, and every page under docs. */
  static List<Page> all() throws IOException {
    Path root = Command.checkout();
    try (Stream<Path> docs = Files.walk(root.resolve("docs"))) {
      return Stream.concat(Stream.of(root.resolve("README.md")), docs.sorted())
          .map(file -> root.relativize(file).toString())
          .filter(path -> path.endsWith(".md"))
          .map(Page::new)
          .toList();
    }
  }

  String text() throws IOException {
    return Files.readString(Command.checkout().resolve(path));
  }

  /** The contents of the fenced blocks in one language, in order. */
  List<String> blocks(String language) throws IOException {
    List<String> blocks = new ArrayList<>();
    AbstractVisitor collector =
        new AbstractVisitor() {
          @Override
          public void visit(FencedCodeBlock block) {
            if (block.getInfo().equals(language)) {
              blocks.add(block.getLiteral());
            }
          }
        };
    Parser.builder().build().parse(text()).accept(collector);
    return blocks;
  }

  /** The commands of all its console blocks, in order. */
  List<Step> steps() throws IOException {
    return blocks("console").stream().flatMap(block -> Step.parse(block).stream()).toList();
  }

  @Override
  public String toString() {
    return path;
  }
}
