package io.skerry.server.platform;

import java.util.regex.Pattern;

/** Recognises, by the system's message, a lack that passes and says nothing about a disk. Java gives no error number. */
public final class Shortage {
    private static final Pattern MESSAGES = Pattern.compile("Too many open files|quota exceeded|allocate memory");

    private Shortage() {}

    public static boolean isNamedBy(Exception failure) {
        return MESSAGES.matcher(String.valueOf(failure.getMessage())).find();
    }
}
