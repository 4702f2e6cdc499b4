package io.skerry.api;

import java.util.List;

/** One page of an upload's parts. */
public record PartPage(UploadInfo upload, List<PartInfo> parts, boolean truncated) {}
