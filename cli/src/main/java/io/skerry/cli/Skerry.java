package io.skerry.cli;

import io.skerry.api.StoreException;
import io.skerry.cli.log.Logs;
import java.io.PrintWriter;
import java.security.Security;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point. Whatever goes wrong becomes one line on standard error and an {@link Exit} code. */
@Command(name = "skerry", description = "An object store in which a bucket is also a file system.", footer = {
        "", "Every flag has a variable: --s3-port is SKERRY_S3_PORT. The flag wins."})
public final class Skerry {
    private static final List<Class<?>> COMMANDS = List.of(
            ServerCommand.class, CopyCommand.class, ListCommand.class, RemoveCommand.class,
            MoveCommand.class, CatCommand.class, StatCommand.class, UsageCommand.class,
            SyncCommand.class, StageCommand.class, ImportCommand.class, StatusCommand.class,
            BucketCommand.class, ExportCommand.class, TenantCommand.class, KeyCommand.class,
            KmsCommand.class, MountCommand.class, NodeCommand.class, ScrubCommand.class, BenchCommand.class,
            BackupCommand.class, RestoreCommand.class, RotateCommand.class, RecoverCommand.class,
            CompletionCommand.class);

    final Environment environment;

    @Option(names = {"-h", "--help"}, usageHelp = true, scope = ScopeType.INHERIT, description = "Show this help.")
    boolean help;

    @Option(names = {"-V", "--version"}, versionHelp = true, description = "Show the version.")
    boolean version;

    private Skerry(Environment environment) {
        this.environment = environment;
    }

    public static void main(String[] arguments) {
        Logs.install();
        // A node may come back under its name at another address. By default the JVM would not notice for 30 s.
        Security.setProperty("networkaddress.cache.ttl", "1");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        System.exit(execute(new Environment(System.getenv()), arguments));
    }

    static int execute(Environment environment, String... arguments) {
        return commandLine(environment, List.of(arguments)).execute(arguments);
    }

    /** Reading every command's flags would take most of a start, so one that the arguments do not name is only listed. */
    static CommandLine commandLine(Environment environment, List<String> arguments) {
        CommandLine root = new CommandLine(new Skerry(environment));
        for (Class<?> type : COMMANDS) {
            Command heading = type.getAnnotation(Command.class);
            if (arguments.contains(heading.name()) || arguments.contains(CompletionCommand.NAME)) {
                root.addSubcommand(type);
            } else {
                CommandSpec listed = CommandSpec.create();
                listed.usageMessage().description(heading.description()).hidden(heading.hidden());
                root.addSubcommand(heading.name(), listed);
            }
        }
        // The jar's manifest has the version, so loose classes have none.
        root.getCommandSpec().version("skerry "
                + Objects.requireNonNullElse(Skerry.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        return Converters.register(root)
                .setExpandAtFiles(false)
                .setInterpolateVariables(false)
                // Otherwise a switch means "not its default", and --json would undo SKERRY_JSON=1.
                .setToggleBooleanFlags(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setDefaultValueProvider(argument -> argument instanceof OptionSpec option && !option.usageHelp()
                        && !option.versionHelp()
                                ? environment.get(Environment.variableOf(option.longestName()))
                                : null)
                .setParameterExceptionHandler((misuse, _) -> report(misuse, environment))
                .setExecutionExceptionHandler((failure, command, _) -> report(failure, command.getErr()));
    }

    private static int report(ParameterException misuse, Environment environment) {
        CommandLine command = misuse.getCommandLine();
        String message = String.valueOf(misuse.getMessage());
        if (misuse.getArgSpec() instanceof OptionSpec option) {
            String variable = Environment.variableOf(option.longestName());
            message += environment.get(variable) == null ? "" : " (" + variable + " is set)";
        }
        String advice = Suggestion.of(misuse).map(meant -> "did you mean '" + meant + "'?")
                .orElse("see '" + command.getCommandSpec().qualifiedName() + " --help'");
        return report(new Failure(Exit.USAGE, message + "; " + advice), command.getErr());
    }

    private static int report(Exception failure, PrintWriter err) {
        Exit exit = switch (failure) {
            case Failure known -> known.exit();
            case StoreException refused -> Exit.of(refused.refusal());
            default -> Exit.FAILED;
        };
        if (failure instanceof Failure || failure instanceof StoreException) {
            err.println("skerry: " + Text.oneLine(String.valueOf(failure.getMessage())));
        } else {
            failure.printStackTrace(err); // a bug, whose report needs the trace
        }
        err.flush();
        return exit.code();
    }
}
