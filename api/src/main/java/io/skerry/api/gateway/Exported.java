package io.skerry.api.gateway;

import io.skerry.api.file.Export;
import io.skerry.api.file.Volume;
import java.util.List;

/** A bucket with its exports, of which it has at least one, the narrowest network first. */
public record Exported(String bucket, Volume volume, List<Export> exports) {}
