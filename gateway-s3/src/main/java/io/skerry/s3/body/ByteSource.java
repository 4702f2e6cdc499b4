package io.skerry.s3.body;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Bytes that arrive in pieces. */
public interface ByteSource {
    /** The next piece, which is not empty and is valid until the next call, or null at the end. */
    @Nullable
    ByteBuffer read() throws IOException;
}
