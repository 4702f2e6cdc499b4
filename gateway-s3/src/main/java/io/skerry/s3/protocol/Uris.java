package io.skerry.s3.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Percent-encoding, as Signature Version 4 defines it. */
public final class Uris {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Uris() {}

    /** Decodes text that has one character for each byte received. */
    public static String decodePath(String raw) {
        if (isPlain(raw, true)) {
            return raw;
        }
        byte[] bytes = new byte[raw.length()];
        int length = 0;
        int at = 0;
        while (at < raw.length()) {
            if (raw.charAt(at) != '%') {
                bytes[length++] = (byte) raw.charAt(at++);
            } else if (at + 2 < raw.length() && HexFormat.isHexDigit(raw.charAt(at + 1))
                    && HexFormat.isHexDigit(raw.charAt(at + 2))) {
                bytes[length++] = (byte) HexFormat.fromHexDigits(raw, at + 1, at + 3);
                at += 3;
            } else {
                throw S3Error.INVALID_URI.because("A % in the URI is not followed by two hexadecimal digits.");
            }
        }
        String text = Text.utf8(bytes, length);
        if (text == null) {
            throw S3Error.INVALID_URI.because("The URI is not UTF-8.");
        }
        return text;
    }

    /** Here, unlike in a path, a plus sign is a space. */
    public static String decodeParameter(String raw) {
        return decodePath(raw.replace('+', ' '));
    }

    public static String encodePath(String text) {
        return encode(text, true);
    }

    public static String encodeParameter(String text) {
        return encode(text, false);
    }

    private static String encode(String text, boolean keepSlashes) {
        if (isPlain(text, keepSlashes)) {
            return text;
        }
        StringBuilder encoded = new StringBuilder(text.length() + 16);
        for (byte next : text.getBytes(UTF_8)) {
            if (isPlain(next, keepSlashes)) {
                encoded.append((char) next);
            } else {
                encoded.append('%').append(HEX.toHighHexDigit(next)).append(HEX.toLowHexDigit(next));
            }
        }
        return encoded.toString();
    }

    private static boolean isPlain(String text, boolean slashes) {
        for (int at = 0; at < text.length(); at++) {
            if (!isPlain(text.charAt(at), slashes)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPlain(int c, boolean slashes) {
        return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || c == '-' || c == '.'
                || c == '_' || c == '~' || (slashes && c == '/');
    }
}
