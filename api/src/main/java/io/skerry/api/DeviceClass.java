package io.skerry.api;

import java.util.Locale;

/** A tier of devices. */
public enum DeviceClass {
    FAST,
    BULK;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
