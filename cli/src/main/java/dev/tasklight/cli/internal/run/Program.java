package dev.tasklight.cli.internal.run;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** What every rank runs. */
record Program(String classPath, String mainClass, List<String> args) {
  static final String EXAMPLES = "dev.tasklight.workloads.Workloads";

  /** The jars that a user's program needs, which the tasklight script names. */
  static String runtimePath() {
    return System.getProperty("tasklight.runtime.path", ownPath());
  }

  static String ownPath() {
    return System.getProperty("java.class.path");
  }

  /** A bundled program, named by the first argument. */
  static Program example(List<String> nameAndArgs) {
    return new Program(ownPath(), EXAMPLES, nameAndArgs);
  }

  static Program ofClass(String userPath, String mainClass, List<String> args) {
    Program program = new Program(runtimePath() + File.pathSeparator + userPath, mainClass, args);
    if (mainClass.endsWith(".java")) {
      requireFile(mainClass);
    } else if (!program.hasMainClass()) {
      boolean isFileName = mainClass.endsWith(".class") || mainClass.contains("/");
      throw new IllegalArgumentException(
          "found no class "
              + mainClass
              + " in "
              + userPath
              + (isFileName
                  ? "; give the class's name, such as org.example.Main, not its file"
                  : ""));
    }
    return program;
  }

  private static void requireFile(String path) {
    if (!new File(path).isFile()) {
      throw new IllegalArgumentException("there is no file " + path);
    }
  }

  static Program ofJar(String jar, List<String> args) {
    requireFile(jar);
    try (JarFile file = new JarFile(jar)) {
      Manifest manifest = file.getManifest();
      String main =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
      if (main == null) {
        throw new IllegalArgumentException(jar + " names no Main-Class; use -cp " + jar + " CLASS");
      }
      return ofClass(jar, main.strip(), args);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + jar + " as a jar: " + e.getMessage(), e);
    }
  }

  /** The class path's entries, absolute, with each {@code *} replaced by the jars it stands for. */
  List<File> classPathEntries() {
    List<File> entries = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      File file = new File(entry).getAbsoluteFile();
      File[] jars =
          file.getName().equals("*")
              ? file.getParentFile()
                  .listFiles((directory, name) -> name.toLowerCase(Locale.ROOT).endsWith(".jar"))
              : null;
      entries.addAll(jars == null ? List.of(file) : List.of(jars));
    }
    return entries;
  }

  /** One clear error here is better than one from every rank, under the launcher's own. */
  private boolean hasMainClass() {
    try {
      List<URL> urls = new ArrayList<>();
      for (File entry : classPathEntries()) {
        urls.add(entry.toURI().toURL());
      }
      try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
        return loader.findResource(mainClass.replace('.', '/') + ".class") != null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
