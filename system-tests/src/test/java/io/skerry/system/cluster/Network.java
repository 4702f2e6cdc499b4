package io.skerry.system.cluster;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skerry.system.process.Result;
import io.skerry.system.process.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Network namespaces joined by a bridge, on which this process has an address too. The bridge has a namespace of its
 * own, out of reach of the machine's firewall.
 */
final class Network implements AutoCloseable {
    /** No interface has this address, so frames sent to it vanish without an error, as on a broken link. */
    private static final String NOWHERE = "02:00:00:00:00:00";

    private final Sandbox user;
    private final String prefix = "skerry" + ProcessHandle.current().pid();
    private final String bridge = prefix + "-bridge";
    private final String subnet = unusedSubnet();
    private final List<String> namespaces = new ArrayList<>();
    private final List<Host> hosts = new ArrayList<>();
    private final Set<Link> broken = new HashSet<>();

    record Host(String namespace, String address) {}

    private record Link(Host from, String to) {}

    /** Skips the test where namespaces cannot be made. */
    Network(Sandbox user) throws IOException, InterruptedException {
        this.user = user;
        Result made = user.run("sh", "-c", "ip netns add " + bridge);
        assumeTrue(made.exit() == 0, "A partition needs root and iproute2, for network namespaces: " + made.err());
        namespaces.add(bridge);
    }

    /** Makes the bridge and so many hosts on it. */
    List<Host> connect(int count) throws IOException, InterruptedException {
        ip("-n " + bridge + " link add name bridge0 up type bridge");
        plug("", prefix, clientAddress(), "client");
        while (hosts.size() < count) {
            addHost();
        }
        return hosts;
    }

    Host addHost() throws IOException, InterruptedException {
        int number = hosts.size() + 1;
        Host host = new Host(prefix + "-" + number, subnet + number);
        ip("netns add " + host.namespace());
        namespaces.add(host.namespace());
        ip("-n " + host.namespace() + " link set dev lo up");
        plug("-n " + host.namespace(), "eth0", host.address(), "port" + number);
        hosts.add(host);
        return host;
    }

    /** Where the hosts see this process. */
    String clientAddress() {
        return subnet + 254;
    }

    /** Drops all traffic between a host and the others, both ways. This process still reaches every host. */
    void cutOff(Host host) throws IOException, InterruptedException {
        for (Host other : hosts) {
            if (!other.equals(host)) {
                drop(host, other.address());
                drop(other, host.address());
            }
        }
    }

    /** Drops what a host sends to an address. What comes the other way still arrives, until TCP's window is full. */
    void drop(Host from, String to) throws IOException, InterruptedException {
        if (broken.add(new Link(from, to))) {
            ip("-n %s neighbour replace %s dev eth0 lladdr %s nud permanent".formatted(from.namespace(), to, NOWHERE));
        }
    }

    void heal() throws IOException, InterruptedException {
        for (Link link : broken) {
            ip("-n %s neighbour delete %s dev eth0".formatted(link.from().namespace(), link.to()));
        }
        broken.clear();
    }

    /** The links go with their namespaces, once the last process in each has ended. */
    @Override
    public void close() throws IOException {
        for (String namespace : namespaces) {
            user.start("ip", "netns", "delete", namespace).process().onExit().join();
        }
    }

    private void plug(String where, String link, String address, String port) throws IOException, InterruptedException {
        ip(where + " link add name " + link + " type veth peer name " + port + " netns " + bridge);
        ip("-n " + bridge + " link set dev " + port + " master bridge0 up");
        ip(where + " address add " + address + "/24 dev " + link);
        ip(where + " link set dev " + link + " up");
    }

    private void ip(String words) throws IOException, InterruptedException {
        user.run("ip", words.strip().split(" +", -1)).ok();
    }

    /** From the range that RFC 2544 keeps for tests. */
    private static String unusedSubnet() throws IOException {
        List<String> used = NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses)
                .map(InetAddress::getHostAddress).toList();
        return IntStream.range(0, 256).mapToObj(third -> "198.18." + third + ".")
                .filter(subnet -> used.stream().noneMatch(address -> address.startsWith(subnet))).findFirst()
                .orElseThrow();
    }
}
