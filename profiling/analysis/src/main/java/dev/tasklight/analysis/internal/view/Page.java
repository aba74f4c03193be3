package dev.tasklight.analysis.internal.view;

import static com.fasterxml.jackson.annotation.JsonIgnoreProperties.Value.forIgnoredProperties;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tasklight.analysis.internal.model.CriticalPath;
import dev.tasklight.analysis.internal.model.LongestPath;
import dev.tasklight.analysis.internal.model.Messages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Puts the page together. Users' text is only in the compressed data, so it can never be markup.
 */
final class Page {
  private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/";
  private static final Pattern SLOT = Pattern.compile("/\\*\\{(\\w+)}\\*/");
  private static final Pattern IMPORT = Pattern.compile("from \"\\./([\\w-]+\\.js)\"");
  private static final ObjectMapper JSON = new ObjectMapper();

  static {
    // The page has these long lists of the report in another form.
    JSON.configOverride(Messages.class).setIgnorals(forIgnoredProperties("matrix", "bytesMatrix"));
    JSON.configOverride(CriticalPath.class).setIgnorals(forIgnoredProperties("steps"));
    JSON.configOverride(LongestPath.class).setIgnorals(forIgnoredProperties("tasks"));
  }

  private Page() {}

  /** The page around its compressed data. Only a served page may make requests. */
  static String html(byte[] data, boolean served) throws IOException {
    Map<String, String> modules = new TreeMap<>();
    addModule("main.js", modules);
    Map<String, String> parts =
        Map.of(
            "style",
            resource("style.css"),
            "d3",
            "/* d3\n" + resource(D3 + "LICENSE") + "*/\n" + resource(D3 + "dist/d3.min.js"),
            "modules",
            JSON.writeValueAsString(Map.of("imports", modules)),
            "data",
            Base64.getEncoder().encodeToString(data),
            "served",
            String.valueOf(served),
            "connect",
            served ? "'self'" : "'none'");
    return SLOT.matcher(resource("page.html"))
        .replaceAll(
            slot -> Matcher.quoteReplacement(Objects.requireNonNull(parts.get(slot.group(1)))));
  }

  /** An import map of data URLs keeps the modules apart with no bundler. */
  private static void addModule(String name, Map<String, String> modules) throws IOException {
    if (modules.containsKey("viewer/" + name)) {
      return;
    }
    Matcher imports = IMPORT.matcher(resource(name));
    byte[] source = imports.replaceAll("from \"viewer/$1\"").getBytes(StandardCharsets.UTF_8);
    modules.put(
        "viewer/" + name,
        "data:text/javascript;charset=utf-8;base64," + Base64.getEncoder().encodeToString(source));
    for (imports.reset(); imports.find(); ) {
      addModule(imports.group(1), modules);
    }
  }

  static byte[] compressed(Object data) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(bytes)) {
      JSON.writeValue(gzip, data);
    }
    return bytes.toByteArray();
  }

  /** For an answer that the user waits for, where time matters more than size. */
  static byte[] quicklyCompressed(Part part) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new QuickGzip(bytes)) {
      JSON.writeValue(gzip, part);
    }
    return bytes.toByteArray();
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, 8192);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
