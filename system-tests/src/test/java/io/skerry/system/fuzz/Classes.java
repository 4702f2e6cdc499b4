package io.skerry.system.fuzz;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The compiled classes on the class path. */
final class Classes {
    private Classes() {}

    /** Those in a package and below it, by name. */
    static SortedMap<String, Path> in(String packageName) throws IOException {
        SortedMap<String, Path> classes = new TreeMap<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path root = Path.of(entry);
            Path folder = root.resolve(packageName.replace('.', '/'));
            if (Files.isDirectory(folder)) {
                try (Stream<Path> files = Files.walk(folder)) {
                    files.filter(file -> file.toString().endsWith(".class")).forEach(file -> classes
                            .put(root.relativize(file).toString().replace(".class", "").replace('/', '.'), file));
                }
            }
        }
        return classes;
    }
}
