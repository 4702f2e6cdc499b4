package io.skerry.nfs.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** The fuzzer has no key, so it can have no handle accepted but those that it was given. */
public final class HandleFuzz {
    private static final List<Handle> ISSUED = List.of(Handle.PSEUDO_ROOT, Handle.of(7, 2),
            Handle.forDataServer(7, 2, false, 1), Handle.forDataServer(7, 3, true, 0));

    private final Handles handles = new Handles(new byte[32]);

    public List<byte[]> seeds() {
        return ISSUED.stream().map(handles::encode).toList();
    }

    public boolean accepts(byte[] input) {
        try {
            Handle handle = handles.decode(input);
            assertThat(ISSUED).contains(handle);
            assertThat(handles.encode(handle)).isEqualTo(input);
            return true;
        } catch (NfsException _) {
            return false;
        }
    }
}
