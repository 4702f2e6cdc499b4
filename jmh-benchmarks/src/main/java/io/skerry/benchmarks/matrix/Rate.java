package io.skerry.benchmarks.matrix;

/** A fixed rate: so many operations a second, or such a percentage of what the server can do. */
record Rate(double value, boolean isPercentage) {
    static Rate parse(String text) {
        if (!text.matches("[1-9]\\d{0,8}%?")) {
            throw new IllegalArgumentException("'" + text + "' is not a rate such as 2000 or 50%");
        }
        return new Rate(Double.parseDouble(text.replace("%", "")), text.endsWith("%"));
    }
}
