package io.skerry.s3.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Builds a document that is well-formed whatever text it is given. */
public final class XmlWriter {
    private static final String NAMESPACE = " xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\"";

    private final StringBuilder out = new StringBuilder(512).append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    private final Deque<String> open = new ArrayDeque<>();

    private XmlWriter() {}

    /** A document in S3's namespace. */
    public static XmlWriter document(String root) {
        return new XmlWriter().start(root, NAMESPACE);
    }

    /** Error documents have no namespace, and some clients do not recognise one that has. */
    public static XmlWriter error() {
        return new XmlWriter().start("Error");
    }

    /** Whether XML 1.0 can express every character of a text. Those that it cannot are written as U+FFFD. */
    public static boolean canCarry(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (!canCarry(text.charAt(at))) {
                return false;
            }
        }
        return true;
    }

    private static boolean canCarry(char c) {
        return c >= ' ' ? c < 0xFFFE : (c == '\t' || c == '\n' || c == '\r');
    }

    public XmlWriter start(String name) {
        return start(name, "");
    }

    /** Starts an element with attributes: markup that is not escaped, with a space before each. */
    public XmlWriter start(String name, String attributes) {
        out.append('<').append(name).append(attributes).append('>');
        open.push(name);
        return this;
    }

    public XmlWriter end() {
        out.append("</").append(open.pop()).append('>');
        return this;
    }

    /** Writes an element that holds text, or nothing if the text is null. */
    public XmlWriter element(String name, @Nullable String text) {
        if (text == null) {
            return this;
        }
        start(name);
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            switch (next) {
                case '&' -> out.append("&amp;");
                case '<' -> out.append("&lt;");
                case '>' -> out.append("&gt;");
                case '"' -> out.append("&quot;");
                // Parsers turn a literal carriage return into a line feed, and some trim white space.
                case '\r', '\n', '\t' -> out.append("&#").append((int) next).append(';');
                default -> out.append(canCarry(next) ? next : '\uFFFD');
            }
        }
        return end();
    }

    public XmlWriter element(String name, long number) {
        return element(name, Long.toString(number));
    }

    public XmlWriter element(String name, boolean truth) {
        return element(name, Boolean.toString(truth));
    }

    /** Ends the elements that are still open. */
    public byte[] finish() {
        while (!open.isEmpty()) {
            end();
        }
        return out.toString().getBytes(UTF_8);
    }
}
