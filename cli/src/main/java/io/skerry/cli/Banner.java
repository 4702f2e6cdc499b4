package io.skerry.cli;

import io.skerry.server.node.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a node prints once it is ready. It holds no secret, since it ends up in logs. */
final class Banner {
    private Banner() {}

    static String of(Server server, Path data, Profiles.@Nullable Published profile) {
        Node node = server.node();
        List<String> lines = new ArrayList<>(List.of("Skerry is ready.",
                "  S3      http://" + server.s3Endpoint(),
                "  Admin   http://" + server.adminEndpoint() + "/metrics",
                "  Native  " + server.rpcEndpoint(),
                "  Data    " + data.toAbsolutePath().normalize()));
        if (profile != null && node.rootKeyGenerated()) {
            lines.add("  Keys    " + profile.file());
        }
        // The profile is written only by a start that succeeds, so a failed first start does not use up the advice.
        if (node.firstStart() || profile == null || profile.isNew()) {
            node.clusterSecretFile().ifPresent(file -> lines.addAll(List.of("",
                    "The generated cluster secret is in " + file.toAbsolutePath().normalize(),
                    "Keep a copy somewhere else too: without it the data cannot be read.")));
            awsCommand(node, profile).ifPresent(aws -> lines.addAll(List.of("", "Try it:",
                    "  " + aws + " --endpoint-url " + Text.shellWord("http://" + server.s3Endpoint())
                            + " s3 mb s3://hello")));
        }
        return lines.stream().map(Text::oneLine).collect(Collectors.joining("\n"));
    }

    private static Optional<String> awsCommand(Node node, Profiles.@Nullable Published profile) {
        if (!node.rootKeyGenerated()) {
            return Optional.of("AWS_ACCESS_KEY_ID=\"$SKERRY_ACCESS_KEY\" AWS_SECRET_ACCESS_KEY=\"$SKERRY_SECRET_KEY\" "
                    + "aws --region " + Profile.REGION);
        }
        return Optional.ofNullable(profile).map(published -> "AWS_SHARED_CREDENTIALS_FILE="
                + Text.shellWord(published.file().toString()) + " aws --profile " + Profile.NAME);
    }
}
