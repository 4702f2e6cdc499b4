package io.skerry.console;

import io.skerry.api.ObjectRef;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.gateway.Caller;
import java.util.Optional;
import java.util.function.Supplier;

/** A request of someone who is signed in, with the store as their key sees it. */
record Call(Exchange exchange, Fields fields, Caller caller, Store store) {
    String bucket() {
        return fields.text("bucket");
    }

    String key() {
        return fields.text("key");
    }

    ObjectRef object() {
        return new ObjectRef(bucket(), key(), fields.optional("version").orElse(null));
    }

    /** What a look-up gives, or nothing if the caller may not make it. */
    static <T> Optional<T> ifAllowed(Supplier<T> lookUp) {
        try {
            return Optional.of(lookUp.get());
        } catch (StoreException e) {
            if (e.refusal() != Refusal.DENIED) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
