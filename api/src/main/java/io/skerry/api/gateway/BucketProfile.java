package io.skerry.api.gateway;

import io.skerry.api.setting.CorsRule;
import java.util.List;

/** What a gateway needs to know of a bucket to shape its answers, whoever asks. */
public record BucketProfile(String tenant, List<CorsRule> cors) {}
