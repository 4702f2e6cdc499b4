package io.skerry.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds patterns against the definition of a match. An input is a pattern and a key, on a line each. */
public final class WildcardFuzz {
    private static final String BUCKET = "b";
    private static final Pattern TOKEN = Pattern.compile("\\$\\{[^}]*}|.", Pattern.DOTALL);

    public List<byte[]> seeds() {
        return Stream
                .of("b/*a?c*\nxxa\uD83D\uDE00c", "?/${aws:username}/*\nOWNER/k", "*${*}${aws:PrincipalAccount}\n*acme")
                .map(text -> text.getBytes(UTF_8)).toList();
    }

    public boolean accepts(byte[] input) {
        String[] lines = new String(input, 0, Math.min(input.length, 200), UTF_8).split("\n", 2);
        if (lines.length < 2 || lines[1].isEmpty()) {
            return false;
        }
        Wildcard pattern;
        try {
            pattern = Wildcard.parse(lines[0], true, true);
        } catch (IllegalArgumentException _) {
            return false;
        }
        boolean matches = matches(lines[0], BUCKET + "/" + lines[1]);
        assertThat(pattern.matches(BUCKET, lines[1], Samples.OWNER)).isEqualTo(matches);
        if (matches) {
            assertThat(pattern.matchesSomeKey(BUCKET, Samples.OWNER)).isTrue();
            assertThat(pattern.mayConcern(BUCKET)).isTrue();
        } else {
            assertThat(pattern.matchesAllKeys(BUCKET, Samples.OWNER)).isFalse();
        }
        return true;
    }

    /** Follows every place in the text that the pattern so far can reach. */
    private static boolean matches(String pattern, String text) {
        BitSet reached = BitSet.valueOf(new long[]{1});
        for (String token : TOKEN.matcher(pattern).results().map(MatchResult::group).toList()) {
            BitSet next = new BitSet();
            reached.stream().forEach(at -> {
                if (token.equals("*")) {
                    next.set(at, text.length() + 1);
                } else if (token.equals("?")) {
                    if (at < text.length() && !Character.isLowSurrogate(text.charAt(at))) {
                        next.set(text.offsetByCodePoints(at, 1));
                    }
                } else if (text.startsWith(literal(token), at)) {
                    next.set(at + literal(token).length());
                }
            });
            reached = next;
        }
        return reached.get(text.length());
    }

    private static String literal(String token) {
        if (!token.startsWith("${")) {
            return token;
        }
        if (token.length() == "${*}".length()) {
            return token.substring(2, 3);
        }
        return token.equalsIgnoreCase("${aws:PrincipalAccount}") ? Samples.OWNER.tenant() : Samples.OWNER.accessKey();
    }
}
