/** SDKs that ignore `AWS_ENDPOINT_URL`, and clients that are given an endpoint on AWS. */
import { join } from 'node:path';
import { LONG, ROOT, shell, useFolder } from './user';
import { JAVA_CLIENT } from '../../src/runtimes/code';
import { testCallsToOwnEndpoint } from '../runtimes/own-endpoint';
import { App, Files, project, samFunction, samTemplate, write } from '../runtimes/project';

jest.setTimeout(LONG);

const Mode = { Type: 'AWS::SSM::Parameter', Properties: { Name: 'mode', Type: 'String', Value: 'local' } };
const Policies = [{ SSMParameterReadPolicy: { ParameterName: 'mode' } }];
/** Should a redirect fail, and our proxy too, these stop the call on this machine. */
const DEAD_PROXY = { HTTPS_PROXY: 'http://127.0.0.1:9' };
const NO_HOST_NAMES = { ...DEAD_PROXY, JAVA_TOOL_OPTIONS: '-Djdk.net.hosts.file=/dev/null' };

function readerOfMode(files: Files, properties: object, Variables: object = DEAD_PROXY): string {
  const Fn = samFunction({ ...properties, Policies, Environment: { Variables } });
  return project({ 'template.json': samTemplate({ Mode, Fn }), ...files });
}

/** The function fails, and our proxy says why. */
async function expectRefused(app: App): Promise<void> {
  await expect(app.invoke()).rejects.toThrow();
  expect(app.logs).toContainEqual(expect.stringMatching(/^ssm\.us-east-1\.amazonaws\.com is on AWS/));
}

/** An app whose function is this line for the shell. */
function underCommand(folder: string, command: string): App {
  write(folder, { 'settings.yaml': { handlers: { Fn: { command } } } });
  return new App(folder, { settingsFile: 'settings.yaml' });
}

const pomWith = (group: string, artifact: string, version: string) => `<project>
  <modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>mode</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency>
      <groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version>
    </dependency>
  </dependencies>
</project>`;
const WITH_SDK_1 = `com.amazonaws.services.simplesystemsmanagement.AWSSimpleSystemsManagementClientBuilder
  .defaultClient()
  .getParameter(new com.amazonaws.services.simplesystemsmanagement.model.GetParameterRequest().withName("mode"))
  .getParameter().getValue()`;
const WITH_SDK_2 = `software.amazon.awssdk.services.ssm.SsmClient.create()
  .getParameter(request -> request.name("mode")).parameter().value()`;

describe('Java', () => {
  beforeAll(() => shell(ROOT, `mvn -B -q dependency:get -Dartifact=${JAVA_CLIENT}`));

  test.each([
    ['1.12.780', 'com.amazonaws', 'aws-java-sdk-ssm', WITH_SDK_1],
    ['2.17.162', 'software.amazon.awssdk', 'ssm', WITH_SDK_2],
    ['2.25.70', 'software.amazon.awssdk', 'ssm', WITH_SDK_2],
    ['2.59.7', 'software.amazon.awssdk', 'ssm', WITH_SDK_2],
  ])('a Maven project with SDK %s reaches the emulator', async (version, group, artifact, read) => {
    const files = {
      'src/pom.xml': pomWith(group, artifact, version),
      'src/src/main/java/Mode.java': `public class Mode { public String read(Object event) { return ${read}; } }`,
    };
    const folder = readerOfMode(files, { Runtime: 'java17', Handler: 'Mode::read' }, NO_HOST_NAMES);
    const app = new App(folder);
    expect([await app.invoke(), await app.invoke()]).toEqual(['local', 'local']);
    // The JVM says this as it starts, so the process was reused.
    expect(app.logs.filter((line) => line.startsWith('Picked up JAVA_TOOL_OPTIONS'))).toHaveLength(1);
  });

  test('a current SDK with an endpoint on AWS is refused', async () => {
    const endpoint = 'java.net.URI.create("https://ssm.us-east-1.amazonaws.com")';
    const read = WITH_SDK_2.replace('create()', `builder().endpointOverride(${endpoint}).build()`);
    const files = {
      'src/pom.xml': pomWith('software.amazon.awssdk', 'ssm', '2.59.7'),
      'src/src/main/java/Mode.java': `public class Mode { public String read(Object event) { return ${read}; } }`,
    };
    await expectRefused(new App(readerOfMode(files, { Runtime: 'java17', Handler: 'Mode::read' }, NO_HOST_NAMES)));
  });

  test.each([
    ['1.12.780', 'com.amazonaws', 'aws-java-sdk-ssm', WITH_SDK_1],
    ['2.17.162', 'software.amazon.awssdk', 'ssm', WITH_SDK_2],
  ])('SDK %s under a command is refused', async (version, group, artifact, read) => {
    const files = {
      'pom.xml': pomWith(group, artifact, version),
      'Mode.java': `public class Mode { public static void main(String[] arguments) { ${read}; } }`,
    };
    const folder = readerOfMode(files, { PackageType: 'Image' }, NO_HOST_NAMES);
    await shell(folder, 'mvn -B -q dependency:copy-dependencies -DoutputDirectory=lib');
    await expectRefused(underCommand(folder, 'java -cp "lib/*" Mode.java'));
  });
});

test('Go with version 1 of the SDK reaches the emulator from its sources, and is refused when ready-made', async () => {
  const main = `package main
    import (
      "github.com/aws/aws-lambda-go/lambda"
      "github.com/aws/aws-sdk-go/aws"
      "github.com/aws/aws-sdk-go/aws/session"
      "github.com/aws/aws-sdk-go/service/ssm"
    )
    func main() {
      lambda.Start(func() (*string, error) {
        output, err := ssm.New(session.Must(session.NewSession())).GetParameter(&ssm.GetParameterInput{
          Name: aws.String("mode"),
        })
        if err != nil { return nil, err }
        return output.Parameter.Value, nil
      })
    }`;
  const required = 'require github.com/aws/aws-lambda-go v1.46.0\nrequire github.com/aws/aws-sdk-go v1.55.5';
  const files = { 'go.mod': `module shop\ngo 1.22\n${required}\n`, 'src/main.go': main };
  const folder = readerOfMode(files, { Runtime: 'provided.al2023', Handler: 'bootstrap' });
  await shell(folder, 'go mod tidy');
  expect(await new App(folder).invoke()).toBe('local');

  const readyMade = readerOfMode({}, { Runtime: 'provided.al2023', Handler: 'bootstrap' });
  await shell(folder, `go build -buildvcs=false -o ${join(readyMade, 'src', 'bootstrap')} ./src`);
  await expectRefused(new App(readyMade));
});

describe('Python with an old boto3', () => {
  const packages = useFolder();
  const Runtime = 'python3.13';
  const handling = (line: string) => ({
    'src/index.py': `import sys; sys.path.insert(0, "${packages}"); import boto3\ndef handler(event, _): ${line}`,
  });
  beforeAll(() => shell(packages, 'python3 -m pip install --quiet --no-compile --target . boto3==1.26.165'));

  test('reaches the emulator', async () => {
    const files = handling('return boto3.client("ssm").get_parameter(Name="mode")["Parameter"]["Value"]');
    const folder = readerOfMode(files, { Runtime });
    expect(await new App(folder).invoke()).toBe('local');
  });

  test('is refused under a command', async () => {
    const files = handling('boto3.client("ssm").get_parameter(Name="mode")');
    const folder = readerOfMode(files, { PackageType: 'Image' });
    await expectRefused(underCommand(folder, 'cd src && python3 -c "import index; index.handler(0, 0)"'));
  });

  const client = 'boto3.client("dynamodb", endpoint_url=event["endpoint"])';
  testCallsToOwnEndpoint(handling(`${client}.put_item(TableName="orders", Item={"id": {"S": "1"}})`), { Runtime });
});
