package io.skerry.api;

import org.jspecify.annotations.Nullable;

/**
 * What the sender says that a body's digests are. Each must have been asked for in the {@link BodyOptions}.
 *
 * @param md5Hex the MD5 in lower-case hexadecimal
 */
public record Expected(@Nullable String md5Hex, @Nullable Checksum checksum) {
    public static final Expected NOTHING = new Expected(null, null);
}
