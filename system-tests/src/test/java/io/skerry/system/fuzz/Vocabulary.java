package io.skerry.system.fuzz;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The words that parsers know, for libFuzzer's dictionary: it cannot guess its way through a switch on strings. */
final class Vocabulary {
    private static final Pattern WORD = Pattern.compile("[\\p{Graph}&&[^\"\\\\]]{2,60}");

    private Vocabulary() {}

    /** Writes the string constants of the classes in some packages. */
    static void write(List<String> packages, Path dictionary) throws IOException {
        Set<String> words = new TreeSet<>(Set.of("\"4294967296\"", "\"9223372036854775807\""));
        for (String name : packages) {
            for (Path file : Classes.in(name).values()) {
                for (PoolEntry entry : ClassFile.of().parse(file).constantPool()) {
                    if (entry instanceof StringEntry text && WORD.matcher(text.stringValue()).matches()) {
                        words.add('"' + text.stringValue() + '"');
                    }
                }
            }
        }
        Files.write(dictionary, words);
    }
}
