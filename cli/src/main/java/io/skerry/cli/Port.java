package io.skerry.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a port flag. */
final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
        if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > 65_535) {
            throw new TypeConversionException("'" + text + "' is not a port from 0 to 65535");
        }
        return Integer.valueOf(text);
    }
}
