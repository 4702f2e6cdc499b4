package io.skerry.server.store;

import io.skerry.api.Credentials;
import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.gateway.TemporaryKey;
import io.skerry.server.access.Policy;
import io.skerry.server.access.Principal;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.crypto.BadSealException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Temporary keys are stored nowhere. Each one's token holds its secret and its terms, sealed under the master key. */
final class TemporaryKeys {
    private static final int FORMAT = 1;
    private static final int REMEMBERED = 1024;

    private final Catalog catalog;
    /** Saves opening a token, and parsing its policy, for each request. */
    private final Map<Name, Terms> opened = new ConcurrentHashMap<>();

    /** A token ends with the master key that it was sealed under. */
    private record Name(String accessKey, String token, long masterId) {}

    private record Terms(Credentials credentials, String parent, Instant expires, @Nullable Policy policy) {}

    record Holder(Credentials credentials, Principal principal) {}

    TemporaryKeys(Catalog catalog) {
        this.catalog = catalog;
    }

    TemporaryKey issue(Principal parent, Duration lifetime, @Nullable String policy) {
        if (lifetime.compareTo(Limits.SHORTEST_SESSION) < 0 || lifetime.compareTo(Limits.LONGEST_SESSION) > 0) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "A temporary key lasts from "
                    + Limits.SHORTEST_SESSION.toSeconds() + " to " + Limits.LONGEST_SESSION.toSeconds() + " seconds");
        }
        if (policy != null) {
            if (Rules.utf8Length(policy) > Limits.SESSION_POLICY_BYTES) {
                throw new StoreException(Refusal.MALFORMED_POLICY,
                        "The policy of a temporary key has at most " + Limits.SESSION_POLICY_BYTES + " bytes");
            }
            Policy.ofKey(policy);
        }
        Credentials key = AccessKeys.generateTemporary();
        Instant expires = catalog.now().plus(lifetime).truncatedTo(ChronoUnit.SECONDS);
        byte[] plain = new Encoder().tag(FORMAT).text(key.secretKey()).text(parent.accessKey())
                .number(expires.getEpochSecond()).optionalText(policy).toBytes();
        return new TemporaryKey(key,
                Base64.getUrlEncoder().withoutPadding()
                        .encodeToString(catalog.keys().sealToken(key.accessKey(), plain)),
                expires);
    }

    /** The key that it was made from is looked up each time, so whatever is done to that holds for this at once. */
    Holder find(String accessKey, String token) {
        Terms terms = termsOf(new Name(accessKey, token, catalog.keys().masterId()));
        if (!catalog.now().isBefore(terms.expires())) {
            throw new StoreException(Refusal.EXPIRED_TOKEN, "The temporary key has expired");
        }
        Catalog.Holder parent = catalog.holder(terms.parent());
        if (parent == null) {
            throw new StoreException(Refusal.INVALID_TOKEN, "The key that this one was made from no longer works");
        }
        Principal lasting = parent.principal();
        return new Holder(terms.credentials(),
                new Principal(false, lasting.tenant(), lasting.accessKey(), lasting.keyPolicy(), terms.policy()));
    }

    private Terms termsOf(Name name) {
        Terms terms = opened.get(name);
        if (terms == null) {
            terms = open(name);
            if (opened.size() >= REMEMBERED) {
                opened.clear();
            }
            opened.put(name, terms);
        }
        return terms;
    }

    private Terms open(Name name) {
        Decoder in;
        try {
            in = new Decoder(catalog.keys().openToken(name.accessKey(), Base64.getUrlDecoder().decode(name.token())))
                    .version("session token", FORMAT);
        } catch (IllegalArgumentException | BadSealException | FormatException _) {
            throw new StoreException(Refusal.INVALID_TOKEN,
                    "The session token is not one that was issued for this key");
        }
        return new Terms(new Credentials(name.accessKey(), in.text()), in.text(), Instant.ofEpochSecond(in.number()),
                in.optional(from -> Policy.ofKey(from.text())));
    }
}
