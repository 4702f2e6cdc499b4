package io.skerry.system.nfs.v4;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A compound's status, and the results of the operations that succeeded. */
public record Answer(NfsStatus status, List<Object> results) {
    static Answer read(XdrReader in, List<Op<?>> operations) {
        NfsStatus status = statusOf(in.readInt());
        in.skipOpaque(0);
        List<Object> results = new ArrayList<>();
        for (Op<?> operation : operations.subList(0, in.readInt())) {
            in.readInt();
            if (in.readInt() == 0) {
                results.add(operation.result().apply(in));
            }
        }
        if (status == NfsStatus.OK) {
            assertThat(in.remaining()).as("bytes after the last result").isZero();
        }
        return new Answer(status, results);
    }

    static NfsStatus statusOf(int code) {
        return Stream.of(NfsStatus.values()).filter(status -> status.code() == code).findAny().orElseThrow();
    }

    /** Of a compound that must have succeeded. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <T> T result(int index) {
        assertThat(status).isEqualTo(NfsStatus.OK);
        return (T) results.get(index);
    }
}
