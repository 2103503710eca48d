import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Lists each platform's vendor, and each device's name, address bits and extensions, with no JNI
 * and no library. Run it with: java ListDevices.java
 */
public class ListDevices {
    public static void main(String[] arguments) throws Exception {
        // A line for each device. clinfo escapes the tabs and newlines inside values.
        Process clinfo = new ProcessBuilder("clinfo", "--get", "platform-name",
                "--get", "platform-vendor", "--get", "name", "--get", "address-bits",
                "--get", "extensions")
            .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        String output = new String(clinfo.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        Map<String, StringBuilder> platforms = new LinkedHashMap<>();
        output.lines().map(line -> line.split("\t", -1)).forEach(fields -> {
            StringBuilder devices = platforms.computeIfAbsent(
                fields[0] + ", by " + fields[1], key -> new StringBuilder());
            devices.append(String.format("  %s, %s address bits%n", fields[2], fields[3]));
            for (String extension : fields[4].trim().split(" +")) {
                devices.append(String.format("    %s%n", extension));
            }
        });
        platforms.forEach((platform, devices) -> System.out.printf("%s%n%s", platform, devices));
        System.exit(clinfo.waitFor());
    }
}
