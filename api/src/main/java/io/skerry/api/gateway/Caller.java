package io.skerry.api.gateway;

import io.skerry.api.Credentials;
import io.skerry.api.Store;
import java.util.function.Function;

/**
 * The holder of an access key. The tenant's name is also its owner id in S3.
 *
 * @param stores gives the store for one request, of which a gateway knows those facts
 */
public record Caller(Credentials credentials, String tenant, Function<Facts, Store> stores) {
    public Store store(Facts facts) {
        return stores.apply(facts);
    }

    /** For a caller within the node's process, of which no policy can ask where it is. */
    public Store store() {
        return store(Facts.NONE);
    }
}
