package io.skerry.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.internal.Digests;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/** Who is signed in at this node. A session names a key and grants nothing: the key is looked up for each request. */
final class Sessions {
    private static final Duration LIFETIME = Duration.ofHours(12);
    private static final int SESSIONS = 4096;
    /** So that one key cannot push out the sessions of others. */
    private static final int SESSIONS_OF_A_KEY = 16;

    private record Session(String accessKey, String secretDigest, Instant expires) {}

    private final SecureRandom random = new SecureRandom();
    /** By the digest of the token, oldest first. */
    private final SequencedMap<String, Session> sessions = new LinkedHashMap<>();
    private final Keyring keyring;
    private final InstantSource clock;
    private final Throttle throttle;

    Sessions(Keyring keyring, InstantSource clock) {
        this.keyring = keyring;
        this.clock = clock;
        throttle = new Throttle(clock);
    }

    void signIn(Exchange exchange, Fields form) {
        Session session = new Session(form.text("accessKey"), digest(form.text("secretKey")),
                clock.instant().plus(LIFETIME));
        throttle.attempt(exchange.peer());
        if (holderOf(session).isEmpty()) {
            throw new Rejection(401, "The access key or its secret is wrong, or the key is disabled or expired");
        }
        throttle.succeeded(exchange.peer());
        byte[] bytes = new byte[32];
        random.nextBytes(bytes);
        String token = HexFormat.of().formatHex(bytes);
        add(digest(token), session);
        setCookie(exchange, token, "");
    }

    synchronized void signOut(Exchange exchange) {
        sessions.remove(digest(tokenOf(exchange)));
        setCookie(exchange, "", "; Max-Age=0");
    }

    Caller callerOf(Exchange exchange) {
        return find(digest(tokenOf(exchange))).filter(session -> session.expires().isAfter(clock.instant()))
                .flatMap(this::holderOf).orElseThrow(() -> new Rejection(401, "Sign in first"));
    }

    private Optional<Caller> holderOf(Session session) {
        return keyring.find(session.accessKey()).filter(caller -> MessageDigest.isEqual(
                digest(caller.credentials().secretKey()).getBytes(UTF_8), session.secretDigest().getBytes(UTF_8)));
    }

    private synchronized Optional<Session> find(String id) {
        return Optional.ofNullable(sessions.get(id));
    }

    private synchronized void add(String id, Session session) {
        List<String> ofKey = sessions.entrySet().stream()
                .filter(entry -> entry.getValue().accessKey().equals(session.accessKey())).map(Map.Entry::getKey)
                .toList();
        if (ofKey.size() >= SESSIONS_OF_A_KEY) {
            sessions.remove(ofKey.getFirst());
        } else if (sessions.size() >= SESSIONS) {
            sessions.pollFirstEntry();
        }
        sessions.put(id, session);
    }

    /** A page on the host's S3 port can plant a second cookie of this name, to have the user act as its author. */
    private static String tokenOf(Exchange exchange) {
        List<String> tokens = ServerCookieDecoder.LAX.decodeAll(requireNonNullElse(exchange.header("cookie"), ""))
                .stream().filter(cookie -> cookie.name().equals(cookieName(exchange))).map(Cookie::value).toList();
        return tokens.size() == 1 ? tokens.getFirst() : "";
    }

    private static void setCookie(Exchange exchange, String token, String more) {
        exchange.responseHeaders().set("set-cookie", cookieName(exchange) + "=" + token + "; HttpOnly; SameSite=Strict"
                + (exchange.secure() ? "; Secure" : "") + more);
    }

    /** Browsers share cookies among a host's ports, and a host may run several nodes. */
    private static String cookieName(Exchange exchange) {
        return "skerry-" + exchange.port();
    }

    private static String digest(String text) {
        return HexFormat.of().formatHex(Digests.sha256().digest(text.getBytes(UTF_8)));
    }
}
