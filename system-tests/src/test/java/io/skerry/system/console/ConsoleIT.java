package io.skerry.system.console;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static io.skerry.system.console.Browser.ENTER;
import static io.skerry.system.console.Browser.TAB;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.ClusterTest;
import io.skerry.system.cluster.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** An operator at a real browser, in front of real nodes. */
class ConsoleIT extends ClusterTest {
    private static final String NAME = "<img src=x onerror=alert(1)>.txt";
    /** Just too large to go in one part. */
    private static final int LARGE_BYTES = (16 << 20) + 1;

    @Test
    void anOperatorHandlesFilesAndSeesAKilledNodeTurnRed() throws Exception {
        List<Member> nodes = cluster.newNodes(2);
        cluster.form(nodes);
        Path downloads = Files.createDirectory(user.path("downloads"));
        try (Browser browser = new Browser(user, downloads); S3Client s3 = nodes.getFirst().s3()) {
            browser.open("http://127.0.0.1:" + nodes.getFirst().adminPort());
            browser.find("//input[@name='accessKey']");
            browser.press(ROOT.accessKey() + TAB + ROOT.secretKey() + ENTER);
            browser.find("//h2[starts-with(., 'The cluster is healthy')]");

            visit(browser, "Buckets");
            browser.click("//button[.='Create bucket']");
            browser.type("//dialog//input[@name='bucket']", "photos" + ENTER);
            browser.find("//h1[.='photos']");

            Random random = seeded();
            Path small = Files.writeString(user.path(NAME), "<script>alert(2)</script>");
            Path large = Files.write(user.path("large.bin"), noise(random, LARGE_BYTES));
            browser.type("//input[@type='file']", small + "\n" + large);
            browser.find("//td[.='" + NAME + "']");
            assertThat(browser.evaluate("document.querySelectorAll('main img').length")).isEqualTo("0");
            assertThat(s3.getObjectAsBytes(get -> get.bucket("photos").key("large.bin")).asByteArray())
                    .isEqualTo(Files.readAllBytes(large));

            browser.click("//a[@aria-label='Download " + NAME + "']");
            cluster.await("the download is saved", () -> saved(downloads).isPresent());
            assertThat(saved(downloads).orElseThrow()).hasSameBinaryContentAs(small);

            browser.click("//button[@aria-label='Delete " + NAME + "']");
            browser.find("//dialog[contains(., '" + NAME + "')]");
            assertThat(keys(s3)).containsExactly(NAME, "large.bin");
            browser.press(TAB + ENTER);
            browser.find("//tbody[count(tr) = 1]");
            assertThat(keys(s3)).containsExactly("large.bin");

            for (String page : List.of("Access keys", "Tenants", "NFS exports", "Nodes")) {
                visit(browser, page);
            }
            String card = "//section[@aria-label='" + nodes.getLast().endpoint() + "']";
            browser.find(card + "//span[.='Up']");
            nodes.getLast().kill();
            browser.find(card + "//span[.='Down']");
            assertThat(browser.evaluate("""
                    (([red, green, blue]) => red > 1.5 * Math.max(green, blue))(getComputedStyle(
                        document.evaluate(arguments[0], document).iterateNext()).color.match(/\\d+/g))""",
                    card + "//span[.='Down']")).as("the badge is red").isEqualTo("true");
            visit(browser, "Overview");
            browser.find("//h2[starts-with(., 'The cluster has 1 node down')]");

            assertThat(browser.log()).as("all but the question whether anyone is signed in")
                    .filteredOn(line -> !line.contains("/api/session")).isEmpty();
        }
    }

    private static void visit(Browser browser, String page) throws IOException, InterruptedException {
        browser.click("//nav/a[.='" + page + "']");
        browser.find("//h1[.='" + page + "']");
    }

    private static List<String> keys(S3Client s3) {
        return s3.listObjectsV2(list -> list.bucket("photos")).contents().stream().map(S3Object::key).toList();
    }

    /** Chromium replaces the brackets in the name, and gives the file its ending once it is whole. */
    private static Optional<Path> saved(Path downloads) throws IOException {
        try (Stream<Path> files = Files.list(downloads)) {
            return files.filter(file -> file.toString().endsWith("alert(1)_.txt")).findAny();
        }
    }
}
